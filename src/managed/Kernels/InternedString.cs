namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// A satellite lists this class if its kernels compare strings by reference. The host then marks each interned string
/// with the class's id, so that kernels can take it for their literal of the same text.
/// </summary>
internal sealed class InternedString;
