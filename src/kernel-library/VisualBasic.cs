// The parts of Visual Basic's own library that need the runtime.
using System;
using System.Globalization;
using System.Threading;

namespace Hybridizer.KernelLibrary;

// Each Catch fills the Err object, which a kernel cannot read.
[Replaces("Microsoft.VisualBasic.CompilerServices.ProjectData")]
static class BasicErrors
{
    public static void SetProjectError(Exception error) { }
    public static void ClearProjectError() { }
}

// Its functions ask the thread for the culture.
[Replaces("System.Threading.Thread")]
static class BasicCulture
{
    public static CultureInfo get_CurrentCulture(Thread thread) => CultureInfo.CurrentCulture;
}
