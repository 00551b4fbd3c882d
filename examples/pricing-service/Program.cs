using Hybridizer.Runtime.CUDAImports;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
// One runner serves all requests: on the GPU, or on the CPU if there is none.
builder.Services.AddSingleton(_ => HybRunner.Cuda());
WebApplication app = builder.Build();

ILogger notices = app.Services.GetRequiredService<ILoggerFactory>().CreateLogger("Hybridizer");
HybLog.Handler = (level, text) => notices.Log((LogLevel)level, "{Notice}", text);
using var metrics = new MetricsPage("Hybridizer");

// ASP.NET Core cancels the token when the client goes away, and that stops the kernel.
app.MapGet("/price", async ([AsParameters] AsianCall option, int paths, HybRunner runner, CancellationToken aborted) =>
{
    if (paths < 2 || !option.IsSensible)
        return Results.Problem("A parameter is out of range.", statusCode: StatusCodes.Status400BadRequest);

    return Results.Ok(await runner.RunAsync(() => option.Price(paths), aborted));
});
app.MapGet("/metrics", metrics.Render);

app.Run();
