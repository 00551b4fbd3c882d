using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Monitor, Lock and SpinLock by their methods, and a kernel's lock that the host's threads take too.
public class LockProtocols : Case
{
    public sealed class Account
    {
        public readonly object Gate = new();
#if NET9_0_OR_GREATER
        public readonly Lock Modern = new();
#else
        public readonly object Modern = new();
#endif
        public SpinLock Spin = new(enableThreadOwnerTracking: false);
        public bool IsClosed;
        public long Balance, Product = 1, Spun = 1;
    }

    [EntryPoint]
    public static void Enter(Account account, bool[] facts) => Parallel.For(0, facts.Length, i =>
    {
        int[] own = new int[1];
        object boxed = own, again = own;
        bool taken = false, holds = !Monitor.IsEntered(own);
        lock (boxed) holds &= Monitor.IsEntered(again) && Monitor.IsEntered(own) && !Monitor.IsEntered(account);

        while (!taken) Monitor.TryEnter(account.Gate, TimeSpan.FromMilliseconds(i % 2), ref taken);
        lock (account.Gate) account.Balance = account.Balance * 3 % 1_000_003 + 1;
        facts[i] = holds && Monitor.IsEntered(account.Gate);
        Monitor.Exit(account.Gate);

        lock (account.Modern) account.Product = account.Product * 5 % 1_000_003;
        taken = false;
        account.Spin.Enter(ref taken);
        account.Spun = account.Spun * 7 % 1_000_003;
        facts[i] &= account.Spin.IsHeld && !Monitor.IsEntered(account.Gate);
        account.Spin.Exit();
    });

    static int Divide(Account account, int divisor)
    {
        lock (account.Gate) return (int)(++account.Balance / divisor);
    }

    [EntryPoint]
    public static void Recover(Account account, bool[] failed) => Parallel.For(0, failed.Length, i =>
    {
        try
        {
            Divide(account, i % 3);
        }
        catch (DivideByZeroException)
        {
            failed[i] = !Monitor.IsEntered(account.Gate);
        }
    });

    [EntryPoint]
    public static void Leave(object gate) => Monitor.Exit(gate);

    [EntryPoint]
    public static void Deposit(Account account, int count) => Parallel.For(0, count, _ =>
    {
        lock (account.Gate) account.Balance++;
    });

    [EntryPoint]
    public static void Accrue(Account account)
    {
        while (true)
        {
            lock (account.Gate)
            {
                if (account.IsClosed) return;
                account.Balance++;
            }
        }
    }

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        Account want = new(), got = new();
        bool[] facts = new bool[500];
        Enter(want, new bool[facts.Length]);
        kernels.Enter(got, facts);
        Expect.Same((want.Balance, want.Product, want.Spun, false),
            (got.Balance, got.Product, got.Spun, got.Spin.IsHeld));
        Expect.True(facts.All(fact => fact), "each thread knows what it holds");
        kernels.Recover(got, facts = new bool[facts.Length]);
        Expect.Same((want.Balance + 500, 167), (got.Balance, facts.Count(fact => fact)), "exceptions leave it");
        Expect.Throws<SynchronizationLockException>(() => kernels.Leave(new object()));
        Expect.Throws<ArgumentNullException>(() => kernels.Leave(null));
        lock (got.Gate) Expect.Throws<NotSupportedException>(() => kernels.Enter(got, facts), "holds a lock");

        Expect.Throws<NotSupportedException>(() => kernels.Accrue(new Account()), "LockProtocols.cs");

        var shared = new Account();
        long deposits = 0;
        bool isOver = false;
        var rival = new Thread(() =>
        {
            for (; !Volatile.Read(ref isOver); deposits++, Thread.Yield())
                lock (shared.Gate) shared.Balance++;
        });
        rival.Start();
        for (int launch = 0; launch < 200; launch++) kernels.Deposit(shared, 1000);
        lock (shared.Gate) kernels.Deposit(shared, 1000);
        Volatile.Write(ref isOver, true);
        rival.Join();
        Expect.Same(201_000 + deposits, shared.Balance, "the deposits of both sides");
    }
}
