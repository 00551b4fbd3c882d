Imports Hybridizer.Runtime.CUDAImports

Public Class BasicKernels
    <EntryPoint>
    Public Shared Sub Statements(results As Double())
        Parallel.For(0, results.Length,
            Sub(i)
                Dim cells(1, 2) As Integer
                cells(1, 2) = i
                ReDim Preserve cells(1, 4)
                Dim boxed As Object = i / 2
                Dim word = If(i > 3, "long", "short")
                results(i) = cells(1, 2) ^ 2 + UBound(cells, 2) + CInt(boxed) + If(word = "long", Len(Mid(word, 2)), 0)
            End Sub)
    End Sub

    <EntryPoint>
    Public Shared Sub Handlers(results As Double())
        Parallel.For(0, results.Length,
            Sub(i)
                Try
                    results(i) = (From k In {4, 8, 15} Where k > 5 Select k \ (i Mod 2)).Sum()
                Catch fault As DivideByZeroException
                    results(i) = -1
                End Try
            End Sub)
    End Sub
End Class
