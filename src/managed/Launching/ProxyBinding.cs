using System;
using System.Dynamic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Lets C# bind a dynamic call on a proxy, and mends its one fault: it turns a literal <c>-0.0</c> into <c>0.0</c>.
/// </summary>
internal sealed class ProxyBinding(Expression expression, object proxy)
    : DynamicMetaObject(expression, BindingRestrictions.Empty, proxy)
{
    public override DynamicMetaObject BindInvokeMember(InvokeMemberBinder binder, DynamicMetaObject[] arguments)
    {
        DynamicMetaObject bound = binder.FallbackInvokeMember(this, arguments);
        if (!arguments.Any(IsNegativeZero)) return bound;
        return new DynamicMetaObject(new Restorer(binder, arguments).Visit(bound.Expression), bound.Restrictions);
    }

    static bool IsNegativeZero(DynamicMetaObject argument) =>
        argument.Value is 0f or 0d && double.IsNegative(Convert.ToDouble(argument.Value, null));

    sealed class Restorer(InvokeMemberBinder binder, DynamicMetaObject[] given) : ExpressionVisitor
    {
        protected override Expression VisitMethodCall(MethodCallExpression call)
        {
            if (call.Method.Name != binder.Name) return base.VisitMethodCall(call);
            ParameterInfo[] parameters = call.Method.GetParameters();
            Expression[] arguments = [.. call.Arguments];
            var names = binder.CallInfo.ArgumentNames;
            for (int index = 0; index < given.Length; index++)
            {
                int named = index - (given.Length - names.Count);
                int place = named < 0 ? index : Array.FindIndex(parameters, other => other.Name == names[named]);
                if (place < 0 || place >= parameters.Length || !IsNegativeZero(given[index])) continue;
                Type type = parameters[place].ParameterType, plain = Nullable.GetUnderlyingType(type) ?? type;
                if (plain != typeof(float) && plain != typeof(double) && plain != typeof(object)) continue;
                arguments[place] =
                    Expression.Convert(Expression.Convert(given[index].Expression, given[index].LimitType), type);
            }
            return call.Update(call.Object, arguments);
        }
    }
}
