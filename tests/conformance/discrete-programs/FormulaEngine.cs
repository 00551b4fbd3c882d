using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Parses formulas into trees of records, simplifies them and evaluates them, all inside the kernel.
public class FormulaEngine : Case
{
    abstract record Expr;
    sealed record Number(double Value) : Expr;
    sealed record Variable(char Name) : Expr;
    sealed record Binary(char Operator, Expr Left, Expr Right) : Expr;

    static readonly Dictionary<char, Func<double, double, double>> Operators = new()
    {
        ['+'] = (a, b) => a + b,
        ['-'] = (a, b) => a - b,
        ['*'] = (a, b) => a * b,
        ['/'] = (a, b) => a / b,
        ['|'] = Math.Max,
    };

    ref struct Parser(ReadOnlySpan<char> text)
    {
        ReadOnlySpan<char> rest = text.Trim();

        ReadOnlySpan<char> Take(int length)
        {
            var token = rest[..length];
            rest = rest[length..].TrimStart();
            return token;
        }

        public Expr Parse(int level = 0)
        {
            if (level == 2) return Atom();
            Expr left = Parse(level + 1);
            while (rest is [var next, ..] && (level == 0 ? "+-|" : "*/").Contains(next))
                left = new Binary(Take(1)[0], left, Parse(level + 1));
            return left;
        }

        Expr Atom()
        {
            if (char.IsLetter(rest[0])) return new Variable(char.ToLowerInvariant(Take(1)[0]));
            if (rest.StartsWith("("))
            {
                Take(1);
                Expr inner = Parse();
                return Take(1) is ")" ? inner : throw new FormatException("Expected ')'");
            }
            int end = rest.IndexOfAnyExcept("0123456789.");
            return new Number(double.Parse(Take(end < 0 ? rest.Length : end), CultureInfo.InvariantCulture));
        }
    }

    static Expr Simplify(Expr expr) => expr is not Binary node ? expr
        : (node with { Left = Simplify(node.Left), Right = Simplify(node.Right) }) switch
        {
            (var op, Number(var a), Number(var b)) => new Number(Operators[op](a, b)),
            ('*' or '/', var left, Number(1)) => left,
            ('-', var left, var right) when left == right => new Number(0),
            var other => other,
        };

    static int Size(Expr expr) => expr is Binary(_, var left, var right) ? 1 + Size(left) + Size(right) : 1;

    [EntryPoint]
    public static void Run(string[] formulas, Dictionary<char, double> variables, (double Value, int Size)[] results)
    {
        Parallel.For(0, formulas.Length, i =>
        {
            Expr tree = Simplify(new Parser(formulas[i]).Parse());
            results[i] = (Evaluate(tree), Size(tree));
        });

        double Evaluate(Expr expr) => expr switch
        {
            Number number => number.Value,
            Variable { Name: var name } => variables[name],
            Binary(var op, var left, var right) => Operators[op](Evaluate(left), Evaluate(right)),
            _ => throw new NotSupportedException($"Unknown node {expr}"),
        };
    }

    public override void Check(HybRunner runner)
    {
        string[] formulas = ["1 + 2*3", " (x + y) - (X + y)", "x * (3 - 2) / 0.25", "x | y * 12.5 - 7", "y / (x - x)"];
        var variables = "xy".ToDictionary(name => name, name => name / 7.0);
        (double, int)[] want = new (double, int)[formulas.Length], got = new (double, int)[formulas.Length];
        Run(formulas, variables, want);
        runner.Wrap(this).Run(formulas, variables, got);
        Expect.Same(want, got);
    }
}
