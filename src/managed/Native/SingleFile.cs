using System;
using System.IO;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Unpacks the satellites and the native runtime that a single-file program holds, where .NET unpacks native libraries.
/// </summary>
internal static class SingleFile
{
    const string BaseVariable = "DOTNET_BUNDLE_EXTRACT_BASE_DIR";

    static readonly Lazy<string?> Unpacked = new(Unpack);

    /// <summary>Null in any other program.</summary>
    internal static string? Folder => typeof(SingleFile).Assembly.Location is "" ? Unpacked.Value : null;

    static string? Unpack()
    {
        Assembly bundle;
        try
        {
            bundle = Assembly.Load("Hybridizer.Bundled");
        }
        catch (FileNotFoundException)
        {
            return null;
        }
        string home = OperatingSystem.IsWindows()
            ? Path.GetTempPath()
            : Environment.GetFolderPath(Environment.SpecialFolder.UserProfile, Environment.SpecialFolderOption.DoNotVerify);
        string root = Environment.GetEnvironmentVariable(BaseVariable) is { Length: > 0 } given ? given : $"{home}/.net";
        // The identifier is a hash of the files, so no two builds share a folder.
        string folder = Path.GetFullPath(Path.Join(root, "hybridizer", bundle.ManifestModule.ModuleVersionId.ToString("N")));
        try
        {
            Directory.CreateDirectory(folder);
            foreach (string name in bundle.GetManifestResourceNames()) Write(bundle, name, Path.Join(folder, name));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new IOException(
                $"The program's satellites cannot be unpacked to {folder}. Set {BaseVariable} to another folder.", error);
        }
        return folder;
    }

    // Several processes may start at once, and none may see half a file.
    static void Write(Assembly bundle, string name, string path)
    {
        using Stream resource = bundle.GetManifestResourceStream(name)!;
        byte[] bytes = new byte[resource.Length];
        resource.ReadExactly(bytes);
        bool IsThere() => File.Exists(path) && File.ReadAllBytes(path).AsSpan().SequenceEqual(bytes);
        if (IsThere()) return;
        string partial = $"{path}.{Guid.NewGuid():N}";
        try
        {
            File.WriteAllBytes(partial, bytes);
            File.Move(partial, path, overwrite: true);
        }
        // On Windows, a file that another process has just loaded cannot be replaced.
        catch (Exception error) when (error is IOException or UnauthorizedAccessException && IsThere())
        {
        }
        finally
        {
            File.Delete(partial);
        }
    }
}
