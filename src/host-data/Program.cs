// What hyb asks of .NET for a C host: the values of the statics, and what the header needs besides the manifests.
//
//   NOTES SECONDS DOCUMENTATION ASSEMBLY;... [SATELLITE VALUES ENTRY_POINT,...]...
//
// It writes NOTES, as hyb's c_host/notes.h describes them, and each file of VALUES that its satellite needs.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.Loader;
using Hybridizer.HostData;

CultureInfo.DefaultThreadCurrentCulture = CultureInfo.DefaultThreadCurrentUICulture = CultureInfo.InvariantCulture;
foreach (string path in args[3].Split(';'))
{
    if (!File.Exists(Path.Combine(Origins.Framework, Path.GetFileName(path))) && !Origins.IsOurs(path))
        AssemblyLoadContext.Default.LoadFromAssemblyPath(Path.GetFullPath(path));
}

List<(string Values, Entry[] Entries)> satellites =
    [.. args[4..].Chunk(3).Select(each => (each[1], Entry.Read(each[0], each[2])))];
Entry[] entries = [.. satellites.SelectMany(each => each.Entries)];
new Initialisers(entries, int.Parse(args[1], CultureInfo.InvariantCulture)).RunAll();
foreach (var (values, own) in satellites) StaticValues.Write(values, own);

var notes = new Notes(args[2]);
foreach (Entry entry in entries) notes.Add(entry);
notes.Save(args[0]);
// An initialiser may have left a thread behind.
Environment.Exit(0);
