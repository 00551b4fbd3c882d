// A long line is broken at its loosest operator, and never inside a string.
// emits: a_rather_long_name_of_a_native_function(the_first
// emits:       "a string, with commas && operators + brackets ( that do not match");
// emits:       the_third_of_the_operands * the_fourth_of_the_operands + the_first_of_the_operands * the_third_of
class Kernels
{
    [IntrinsicFunction("a_rather_long_name_of_a_native_function")]
    static void Native(float value, string text) { }

    [EntryPoint]
    static void Run(float[] a, float the_first_of_the_operands, float the_second_of_the_operands,
        float the_third_of_the_operands, float the_fourth_of_the_operands)
    {
        Native(the_first_of_the_operands * the_second_of_the_operands, "a string, with commas && operators + brackets ( that do not match");
        a[0] = the_first_of_the_operands * the_second_of_the_operands + the_third_of_the_operands * the_fourth_of_the_operands +
            the_first_of_the_operands * the_third_of_the_operands;
    }
}
