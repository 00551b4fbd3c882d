using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Amortizes loans in decimal, with monthly due dates that roll past weekends and holidays.
public class LoanBook : Case
{
    public enum DayCount { Actual360, ActualActual, Thirty360 }

    public sealed record Loan(decimal Principal, decimal Rate, int Months, DateOnly Start, DayCount Basis)
    {
        public decimal? Overpayment { get; init; }
    }

    readonly record struct Instalment(DateOnly Due, decimal Interest, decimal Capital);

    public record struct Summary(decimal Interest, decimal Largest, DateOnly Maturity, int CostliestYear);

    static readonly HashSet<(int Month, int Day)> Holidays = [(1, 1), (5, 1), (7, 14), (12, 25)];

    static DateOnly Roll(DateOnly date)
    {
        while (date.DayOfWeek is DayOfWeek.Saturday or DayOfWeek.Sunday || Holidays.Contains((date.Month, date.Day)))
            date = date.AddDays(1);
        return date;
    }

    static decimal YearFraction(DateOnly from, DateOnly to, DayCount basis) => basis switch
    {
        DayCount.Actual360 => (to.DayNumber - from.DayNumber) / 360m,
        DayCount.ActualActual => (to.DayNumber - from.DayNumber) / (DateTime.IsLeapYear(to.Year) ? 366m : 365m),
        DayCount.Thirty360 => 1m / 12,
        _ => throw new ArgumentOutOfRangeException(nameof(basis), basis, null),
    };

    static IEnumerable<Instalment> Schedule(Loan loan)
    {
        decimal monthly = loan.Rate / 12, balance = loan.Principal;
        decimal growth = Enumerable.Repeat(1 + monthly, loan.Months).Aggregate((a, b) => a * b);
        decimal payment = Math.Round(balance * monthly * growth / (growth - 1), 2) + (loan.Overpayment ?? 0);
        DateOnly previous = loan.Start;
        for (int month = 1; balance > 0; month++)
        {
            DateOnly due = Roll(loan.Start.AddMonths(month));
            decimal accrued = balance * loan.Rate * YearFraction(previous, due, loan.Basis);
            decimal interest = decimal.Round(accrued, 2, MidpointRounding.AwayFromZero);
            decimal capital = month == loan.Months ? balance : Math.Min(balance, payment - interest);
            yield return new(due, interest, capital);
            (balance, previous) = (balance - capital, due);
        }
    }

    [EntryPoint]
    public static void Summarize(Loan[] loans, Summary[] summaries)
    {
        Parallel.For(0, loans.Length, i =>
        {
            var schedule = Schedule(loans[i]).ToList();
            int year = schedule.GroupBy(s => s.Due.Year)
                .OrderByDescending(group => group.Sum(s => s.Interest))
                .ThenBy(group => group.Key)
                .First().Key;
            summaries[i] = new(
                schedule.Sum(s => s.Interest), schedule.Max(s => s.Interest + s.Capital), schedule[^1].Due, year);
        });
    }

    public override void Check(HybRunner runner)
    {
        Loan[] loans = [.. Enumerable.Range(1, 18).Select(i =>
            new Loan(2500.75m * i, 0.0175m + i / 400m, 6 + 2 * i, new DateOnly(2023, 12, 31).AddDays(17 * i),
                (DayCount)(i % 3)) { Overpayment = i % 4 == 0 ? 150m : null })];
        Summary[] want = new Summary[loans.Length], got = new Summary[loans.Length];
        Summarize(loans, want);
        runner.Bind(Summarize)(loans, got);
        Expect.Same(want, got);
    }
}
