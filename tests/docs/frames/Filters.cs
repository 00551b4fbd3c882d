public static class Filters
{
    public static float Mean(float left, float right) => (left + right) / 2;
}
