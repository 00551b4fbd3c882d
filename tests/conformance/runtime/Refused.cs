using System;
using Hybridizer.Runtime.CUDAImports;

// Misuse is refused before any launch, with the cause. The folder's other cases check their refusals through With too.
public class Refused : Case
{
    /// <summary>The action must throw exactly this type, with each phrase in its message.</summary>
    public static void With<TException>(Action action, params string[] phrases) =>
        With(typeof(TException), action, phrases);

    public static void With(Type type, Action action, params string[] phrases)
    {
        try
        {
            action();
        }
        catch (Exception error) when (error.GetType() == type)
        {
            foreach (string phrase in phrases)
                Expect.True(error.Message.Contains(phrase), $"'{phrase}' is not in the message: {error.Message}");
            return;
        }
        throw new Mismatch($"no {type.Name} was thrown");
    }

    public sealed class Account
    {
        public int Balance;
    }

    static void Unmarked() { }

    [EntryPoint]
    public static void Transfer(Account account, ref int balance) => balance += account.Balance;

    public override void Check(HybRunner runner)
    {
        With<ArgumentException>(() => runner.Bind(Unmarked), nameof(Unmarked), "[EntryPoint]");
        With<ArgumentException>(() => runner.Wrap(new Account()), nameof(Account), "[EntryPoint]");
        With<ApplicationException>(() => HybRunner.Cuda("Absent_CUDA.dll"), $"Absent_{runner.Flavor}.dll");
        With<NotSupportedException>(() => new ResidentArrayGeneric<(int, string)>(1), "references");

        var account = new Account { Balance = 4 };
        With<NotSupportedException>(() => runner.Bind(Transfer)(account, ref account.Balance), "'balance'",
            "'account'");
        runner.Bind(Transfer)(new Account { Balance = 1 }, ref account.Balance);
        Expect.Same(5, account.Balance, "a ref into another object");
    }
}
