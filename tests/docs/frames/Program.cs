// sample: README.md#hybridizer.1.csharp
