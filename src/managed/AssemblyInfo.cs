using System.Reflection;
using System.Runtime.CompilerServices;

[assembly: AssemblyVersion("4.0.0.0")]
[assembly: AssemblyFileVersion("4.1.0.0")]
[assembly: AssemblyProduct("Hybridizer")]
[assembly: InternalsVisibleTo("Hybridizer.HostData")]
[assembly: InternalsVisibleTo("Hybridizer.KernelLibrary")]
