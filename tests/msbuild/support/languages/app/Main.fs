module Main

open System
open System.Threading.Tasks
open Hybridizer.Runtime.CUDAImports

type Shape =
    | Circle of float
    | Box of float * float

type Cell = { Row: int; Weight: float }

exception Rejected of int

let table = Map [ (1, true), 10.0; (2, false), 20.0 ]

let rec gcd a b = if b = 0 then a else gcd b (a % b)

// With NaN, FSharp.Core throws and catches inside.
let larger<'T when 'T: comparison> (a: 'T) (b: 'T) = if a > b then a else b

let area =
    function
    | Circle radius -> 3.0 * radius * radius
    | Box(width, height) -> width * height

type Kernels =
    [<EntryPoint>]
    static member Square(values: float[]) =
        Parallel.For(0, values.Length, fun i -> values[i] <- values[i] * values[i]) |> ignore

    [<EntryPoint>]
    static member Stepped(results: float[]) =
        for i in threadIdx.x + blockIdx.x * blockDim.x .. blockDim.x * gridDim.x .. results.Length - 1 do
            results[i] <- larger nan (float (gcd i 6))

    [<EntryPoint>]
    static member Collections(results: float[]) =
        results
        |> Array.Parallel.iteri (fun i _ ->
            let shapes = [ for k in 0..i -> if k % 2 = 0 then Circle(float k) else Box(2.0, float k) ]
            let cells = Array.init 3 (fun row -> { Row = row; Weight = float i })
            let odd = seq { 1..2..i } |> Seq.sumBy float
            let found = Map.tryFind (i, true) table |> Option.defaultValue -1.0
            results[i] <- List.sumBy area shapes + odd + found + float (compare cells[1] { Row = 1; Weight = 4.0 }))

    [<EntryPoint>]
    static member Handlers(results: float[]) =
        let compute i =
            try
                if i % 3 = 0 then raise (Rejected i) else float (List.head [ 2..i ])
            with
            | Rejected value -> float -value
            | :? ArgumentException as error -> float error.Message.Length

        Parallel.For(0, results.Length, fun i -> results[i] <- compute i) |> ignore

[<Microsoft.FSharp.Core.EntryPoint>]
let main _ =
    let runner = HybRunner.OMP()

    let agrees (kernel: Reflection.MethodInfo) =
        let call = kernel.CreateDelegate<Action<float[]>>()
        let want, got = Array.init 9 float, Array.init 9 float
        call.Invoke want
        runner.Bind(call).Invoke got
        want = got

    [ typeof<Kernels>; typeof<basic.BasicKernels> ]
    |> Seq.collect (fun owner -> owner.GetMethods())
    |> Seq.filter (fun method -> method.IsStatic && agrees method)
    |> Seq.length
    |> printfn "%d kernels agree"

    let squares, scale = Array.zeroCreate 4, Environment.GetCommandLineArgs().Length
    runner.For(0, 4, fun i -> squares[i] <- scale * i * i)
    printfn "inline: %d and %d" (runner.Run(fun () -> Array.sum squares)) (basic.BasicInline.Total(runner, squares))

    0
