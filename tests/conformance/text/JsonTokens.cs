using System;
using System.Text;
using System.Text.Json;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Utf8JsonReader takes documents apart, with their escapes, numbers and comments.
public class JsonTokens : Case
{
    static long Digest(byte[] document)
    {
        var reader = new Utf8JsonReader(document, new JsonReaderOptions { CommentHandling = JsonCommentHandling.Skip });
        long digest = 0;
        while (reader.Read())
        {
            digest = digest * 31 + (int)reader.TokenType + reader.CurrentDepth;
            if (reader.TokenType == JsonTokenType.Number && reader.TryGetInt64(out long whole)) digest += whole;
            if (reader.TokenType == JsonTokenType.String) digest += reader.GetString()![^1];
            if (reader.TokenType == JsonTokenType.PropertyName && reader.ValueTextEquals("skipped"u8)) reader.Skip();
        }
        return digest;
    }

    [EntryPoint]
    static void Run(byte[][] documents, long[] digests) =>
        Parallel.For(0, documents.Length, i => digests[i] = Digest(documents[i]));

    public override void Check(HybRunner runner)
    {
        string[] texts =
            ["""{"a": [1, -2.5e3, true, null], "skipped": {"b": 7}, "c": "x\n\u00e9"}""", "[/* none */ 12345678901]"];
        byte[][] documents = Array.ConvertAll(texts, Encoding.UTF8.GetBytes);
        long[] want = new long[texts.Length], got = new long[texts.Length];
        Run(documents, want);
        runner.Bind(Run)(documents, got);
        Expect.Same(want, got);
    }
}
