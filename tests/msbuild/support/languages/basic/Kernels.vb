Imports Hybridizer.Runtime.CUDAImports

Public Class BasicKernels
  Interface ICounter
    Function Advance() As Integer
  End Interface

  Structure Counter
    Implements ICounter
    Dim count As Integer

    Function Advance() As Integer Implements ICounter.Advance
      count += 1
      Return count
    End Function
  End Structure

  <EntryPoint>
  Public Shared Sub Statements(results As Double())
    Parallel.For(0, results.Length,
        Sub(i)
          Dim cells(1, 2) As Integer
          cells(1, 2) = i
          ReDim Preserve cells(1, 4)
          Dim boxed As Object = i / 2
          Dim word = If(i > 3, "long", "short")
          results(i) = cells(1, 2) ^ 2 + UBound(cells, 2) + CInt(boxed) + If(word = "long", Len(UCase(Mid(word, 2))), 0)
          ' Assigning a box copies it.
          Dim first As Object = New Counter(), second As Object = first
          results(i) += DirectCast(first, ICounter).Advance() + DirectCast(second, ICounter).Advance()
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

Public Class BasicInline
  Public Shared Function Total(runner As HybRunner, values As Integer()) As Integer
    Dim sum = 0
    For round = 1 To 2
      Dim factor = round
      Dim add = Sub(i As Integer) Threading.Interlocked.Add(sum, values(i) * factor)
      runner.For(0, values.Length, add)
    Next
    Return runner.Run(Function() sum + values.Length)
  End Function
End Class
