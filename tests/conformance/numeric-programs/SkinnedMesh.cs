// Poses a skeleton and skins a mesh with packed half-precision weights.
using System;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class SkinnedMesh : Case
{
    [InlineArray(4)]
    public struct Four<T> { T first; }

    public struct Vertex
    {
        public Vector3 Position;
        public Four<byte> Joints;
        public Four<Half> Weights;
    }

    public class Bone
    {
        public Bone Parent { get; init; }
        public required Vector3 Offset { get; init; }
        public Quaternion Target { get; init; } = Quaternion.Identity;

        public Matrix4x4 World(float time) =>
            Matrix4x4.CreateFromQuaternion(Quaternion.Slerp(Quaternion.Identity, Target, time))
            * Matrix4x4.CreateTranslation(Offset) * (Parent?.World(time) ?? Matrix4x4.Identity);
    }

    [EntryPoint]
    public static void Skin(Bone[] bones, Vertex[] mesh, float time, Matrix4x4[] palette, Vector4[] result)
    {
        Parallel.For(0, bones.Length, b =>
        {
            if (!Matrix4x4.Invert(bones[b].World(0), out var unbind))
                throw new InvalidOperationException($"Bone {b} is degenerate.");
            palette[b] = unbind * bones[b].World(time);
        });
        Parallel.For(0, mesh.Length, v =>
        {
            ref readonly Vertex vertex = ref mesh[v];
            Matrix4x4 blend = default;
            for (int k = 0; k < 4; k++) blend += palette[vertex.Joints[k]] * (float)vertex.Weights[k];
            Vector3 position = Vector3.Clamp(Vector3.Transform(vertex.Position, blend), new(-3), new(3));
            Plane floor = Plane.CreateFromVertices(Vector3.Zero, Vector3.UnitZ, new(1, 0.1f, 0));
            result[v] = new(position, Plane.DotCoordinate(floor, position));
        });
    }

    public override void Check(HybRunner runner)
    {
        Bone last = null;
        Bone[] bones = [.. Enumerable.Range(0, 5).Select(b => last = new()
            { Parent = last, Offset = Vector3.UnitY, Target = Quaternion.CreateFromYawPitchRoll(0.2f * b, 0.3f, 0) })];
        var mesh = new Vertex[40];
        for (int v = 0; v < mesh.Length; v++)
        {
            mesh[v].Position = new(v % 3, v / 10f, v % 2);
            for (int k = 0; k < 4; k++)
                (mesh[v].Joints[k], mesh[v].Weights[k]) = ((byte)((v + k) % 5), (Half)(0.1f * (k + 1)));
        }
        Vector4[] want = new Vector4[40], got = new Vector4[40];
        Skin(bones, mesh, 0.6f, new Matrix4x4[5], want);
        runner.Bind(Skin)(bones, mesh, 0.6f, new Matrix4x4[5], got);
        static float[] Floats(Vector4[] items) => MemoryMarshal.Cast<Vector4, float>(items).ToArray();
        Expect.Close(Floats(want), Floats(got), 1e-4);
    }
}
