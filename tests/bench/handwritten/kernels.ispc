// kernels.ispc: the arithmetic workloads in ISPC. Each function does one part, and ispc_threads.cpp shares them out.

export void stencil_row(uniform int y, uniform int side, uniform float next[], const uniform float heat[]) {
  const uniform int row = y * side;
  foreach (i = row + 1 ... row + side - 1)
    next[i] = 0.6f * heat[i] + 0.1f * (heat[i - 1] + heat[i + 1] + heat[i - side] + heat[i + side]);
}

static inline float normal(float x) {
  const float k = 1 / (1 + 0.2316419f * abs(x));
  const float polynomial =
      k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
  const float tail = 0.39894228f * exp(-0.5f * x * x) * polynomial;
  return x > 0 ? 1 - tail : tail;
}

export void black_scholes_part(uniform int from, uniform int to, uniform float call[], uniform float put[],
                               const uniform float spots[], const uniform float strikes[],
                               const uniform float terms[]) {
  const uniform float rate = 0.02f, volatility = 0.3f;
  foreach (i = from ... to) {
    const float spot = spots[i], strike = strikes[i], years = terms[i];
    const float spread = volatility * sqrt(years);
    const float d1 = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
    const float discounted = strike * exp(-rate * years);
    const float price = spot * normal(d1) - discounted * normal(d1 - spread);
    put[i] = price + discounted - spot;
    call[i] = price;
  }
}

export void mandelbrot_row(uniform int row, uniform int side, uniform int image[]) {
  const uniform float step = 3.0f / side;
  const uniform float imaginary = row * step - 1.5f;
  foreach (column = 0 ... side) {
    const float real = column * step - 2;
    float x = 0, y = 0;
    int count = 0;
    for (; count < 256; count++) {
      if (x * x + y * y > 4) break;
      // Lanes that have left need not keep their point, which saves two blends.
      unmasked {
        const float next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
      }
    }
    image[row * side + column] = count;
  }
}

struct Body {
  float x, y, z, mass;
};

export void n_body_part(uniform int from, uniform int to, uniform int count, uniform float acceleration[],
                        const uniform Body bodies[]) {
  foreach (i = from ... to) {
#pragma ignore warning(perf)
    const Body body = bodies[i];
    float x = 0, y = 0, z = 0;
    for (uniform int j = 0; j < count; j++) {
      const float dx = bodies[j].x - body.x, dy = bodies[j].y - body.y, dz = bodies[j].z - body.z;
      const float square = dx * dx + dy * dy + dz * dz + 0.01f;
      const float pull = bodies[j].mass / (square * sqrt(square));
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    acceleration[i] = x;
    acceleration[count + i] = y;
    acceleration[2 * count + i] = z;
  }
}
