using System;
using System.Globalization;

/// <summary>A case whose kernel leaves strings, which must be .NET's in each of some cultures.</summary>
public abstract class TextCase : Case
{
    protected static void Compare(Action<string?[]> direct, Action<string?[]> launch,
        int count, params string[] cultures)
    {
        CultureInfo usual = CultureInfo.CurrentCulture;
        try
        {
            foreach (string name in cultures)
            {
                string?[] want = new string?[count], got = new string?[count];
                // The launch comes first, to a culture that nothing has used yet.
                CultureInfo.CurrentCulture = new CultureInfo(name);
                launch(got);
                direct(want);
                Expect.Same(want, got, $"text in '{name}'");
            }
        }
        finally
        {
            CultureInfo.CurrentCulture = usual;
        }
    }
}
