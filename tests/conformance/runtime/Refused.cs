using System;
using Hybridizer.Runtime.CUDAImports;

// Misuse is refused before any launch, with the cause.
public class Refused : Case
{
    public sealed class Account
    {
        public int Balance;
    }

    static void Unmarked() { }

    [EntryPoint]
    public static void Transfer(Account account, ref int balance) => balance += account.Balance;

    public override void Check(HybRunner runner)
    {
        Expect.Throws<ArgumentException>(() => runner.Bind(Unmarked), nameof(Unmarked), "[EntryPoint]");
        Expect.Throws<ArgumentException>(() => runner.Wrap(new Account()), nameof(Account), "[EntryPoint]");
        Expect.Throws<ApplicationException>(() => HybRunner.Cuda("Absent_CUDA.dll"), $"Absent_{runner.Flavor}.dll");
        Expect.Throws<NotSupportedException>(() => new ResidentArrayGeneric<(int, string)>(1), "references");

        var account = new Account { Balance = 4 };
        Expect.Throws<NotSupportedException>(() => runner.Bind(Transfer)(account, ref account.Balance), "'balance'",
            "'account'");
        runner.Bind(Transfer)(new Account { Balance = 1 }, ref account.Balance);
        Expect.Same(5, account.Balance, "a ref into another object");
    }
}
