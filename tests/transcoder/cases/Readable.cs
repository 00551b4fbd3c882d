class Kernels
{
    struct Point
    {
        public float X, Y;
    }

    static int Escape(Point c, int limit)
    {
        float x = 0, y = 0;
        int steps = 0;
        while (steps < limit && x * x + y * y <= 4)
        {
            float next = x * x - y * y + c.X;
            y = 2 * x * y + c.Y;
            x = next;
            steps++;
        }
        return steps;
    }

    [EntryPoint]
    static void Draw([In] Point[] points, int limit, [Out] int[] image) =>
        Parallel.For(0, points.Length, i => image[i] = Escape(points[i], limit));

    [EntryPoint]
    static void Sum(int n, [In] int[] values, int[] total)
    {
        int[] partial = new SharedMemoryAllocator<int>().allocate(blockDim.x);
        int t = threadIdx.x, sum = 0;
        for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        {
            if (values[i] < 0) continue;
            sum += values[i];
        }
        partial[t] = sum;
        for (int half = blockDim.x / 2; half > 0; half /= 2)
        {
            CUDAIntrinsics.__syncthreads();
            if (t < half) partial[t] += partial[t + half];
        }
        if (t == 0) Interlocked.Add(ref total[0], partial[0]);
    }
}
