// The parts of F#'s and Visual Basic's own libraries that need the runtime.
using System;
using System.Globalization;

namespace Hybridizer.KernelLibrary;

// These are resources, for the messages of exceptions that F# inlines into the user's code.
[Replaces("Microsoft.FSharp.Core.LanguagePrimitives+ErrorStrings")]
static class FSharpMessages
{
    public static string get_InputArrayEmptyString() => "The array is empty.";
    public static string get_InputSequenceEmptyString() => "The sequence is empty.";
    public static string get_InputMustBeNonNegativeString() => "The value is negative.";
}

// Each Catch fills the Err object, which a kernel cannot read.
[Replaces("Microsoft.VisualBasic.CompilerServices.ProjectData")]
static class BasicErrors
{
    public static void SetProjectError(Exception error) { }
    public static void ClearProjectError() { }
}

// .NET's way to the current culture leads through the thread.
[Replaces("Microsoft.VisualBasic.CompilerServices.Utils")]
static class BasicCulture
{
    public static CultureInfo GetCultureInfo() => CultureInfo.CurrentCulture;
}
