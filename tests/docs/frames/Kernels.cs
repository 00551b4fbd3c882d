// sample: c-hosts.md#c-and-c-hosts.1.csharp
