using System;
using System.Dynamic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Lets C# bind a dynamic call on a proxy, and mends its one fault: it turns a constant <c>-0.0</c> into <c>0.0</c>.
/// </summary>
internal sealed class ProxyBinding(Expression expression, object proxy)
    : DynamicMetaObject(expression, BindingRestrictions.Empty, proxy)
{
    public override DynamicMetaObject BindInvokeMember(InvokeMemberBinder binder, DynamicMetaObject[] arguments)
    {
        DynamicMetaObject bound = binder.FallbackInvokeMember(this, arguments);
        return new DynamicMetaObject(new Restorer(binder, arguments).Visit(bound.Expression), bound.Restrictions);
    }

    static bool IsNegativeZero(object? value) => value is 0f or 0d && double.IsNegative(Convert.ToDouble(value, null));

    sealed class Restorer(InvokeMemberBinder binder, DynamicMetaObject[] given) : ExpressionVisitor
    {
        protected override Expression VisitMethodCall(MethodCallExpression call)
        {
            if (call.Method.Name != binder.Name) return base.VisitMethodCall(call);
            return call.Update(call.Object, call.Method.GetParameters().Zip(call.Arguments, Restore));
        }

        Expression Restore(ParameterInfo parameter, Expression bound)
        {
            var names = binder.CallInfo.ArgumentNames;
            int unnamed = given.Length - names.Count, named = names.IndexOf(parameter.Name!);
            int index = named >= 0 ? unnamed + named : parameter.Position;
            if (parameter.ParameterType.IsByRef) return bound;
            if (bound is NewArrayExpression rest)
                return rest.Update(rest.Expressions.Select((element, at) => Restore(given[index + at], element)));
            if (named >= 0 || index < unnamed) return Restore(given[index], bound);
            return parameter.HasDefaultValue && IsNegativeZero(parameter.DefaultValue)
                ? Expression.Convert(Expression.Constant(parameter.DefaultValue), bound.Type)
                : bound;
        }

        static Expression Restore(DynamicMetaObject argument, Expression bound)
        {
            Type plain = Nullable.GetUnderlyingType(bound.Type) ?? bound.Type;
            bool keepsSign = plain == typeof(float) || plain == typeof(double) || plain == typeof(object);
            if (!keepsSign || !IsNegativeZero(argument.Value)) return bound;
            return Expression.Convert(Expression.Convert(argument.Expression, argument.LimitType), bound.Type);
        }
    }
}
