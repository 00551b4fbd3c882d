// A dotnet tool has to be an assembly. This one only starts the transcoder, which lies beside it.
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;

string transcoder = Path.Join(AppContext.BaseDirectory, "bin", OperatingSystem.IsWindows() ? "hybridizer.exe" : "hybridizer");
if (OperatingSystem.IsMacOS() || !File.Exists(transcoder))
{
    Console.Error.WriteLine("hybridizer: error: this package has no transcoder for this system");
    return 2;
}

if (!OperatingSystem.IsWindows())
{
    // Not every tool that unpacks a package keeps its programs executable.
    UnixFileMode mode = File.GetUnixFileMode(transcoder);
    if (!mode.HasFlag(UnixFileMode.UserExecute)) File.SetUnixFileMode(transcoder, mode | UnixFileMode.UserExecute);
}

var start = new ProcessStartInfo(transcoder, args);
start.Environment["DOTNET_ROOT"] = Path.GetFullPath("../../..", RuntimeEnvironment.GetRuntimeDirectory());
using Process process = Process.Start(start)!;
process.WaitForExit();
return process.ExitCode;
