using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// Each store into an array of a derived type is checked where it is made, with the exception that .NET throws.
public class NarrowerArrays : FaultCase
{
    public interface IPet;
    public class Animal;
    public class Cat : Animal, IPet;
    public sealed class Dog : Animal;

    static string Name() => "name";

    [EntryPoint]
    public static void Store(int way, Animal[] animals, Animal[] source, Animal[,] grid, Animal[][] rows)
    {
        Animal kept = animals[0];
        switch (way)
        {
            case 0: animals[0] = source[0]; break;
            case 1: (grid[0, 0], grid[0, 0]) = (source[0], null!); break;
            case 2: (rows[0], rows[0]) = (source, null!); break;
            case 3: Array.Copy(source, animals, 1); break;
            case 4: Array.Copy(source, animals, 0); break;
            case 5: source.CopyTo(animals, 0); break;
            case 6: Array.Fill(animals, source[0]); break;
            case 7: animals.AsSpan()[0] = source[0]; break;
            case 8: new List<Animal> { source[0] }.CopyTo(animals); break;
            case 9: animals[..1][0] = source[0]; break;
            default: Swap(ref animals[0], source[0]); break;
        }
        animals[0] = kept;
    }

    static void Swap(ref Animal place, Animal animal) => place = animal;

    [EntryPoint]
    public static void StoreObject(object[] items, object item) => (items[0], items[0]) = (item, null!);

    [EntryPoint]
    public static void StoreDelegate(bool isMade, Func<object>[] given, Func<object> item)
    {
        Func<object>[] makers = isMade ? new Func<string>[1] : given;
        makers[0] = item;
        makers[0] = null!;
    }

    static void Compare(Action direct, Action launch, string what) =>
        Expect.Same(Thrown(direct), Thrown(launch), what);

    public override void Check(HybRunner runner)
    {
        Animal[][] sources = [[new Dog()], [new Cat()], new Dog[] { new() }, new Cat[] { new() }, new Dog[1]];
        foreach (Animal[] source in sources)
        {
            for (int way = 0; way <= 10; way++)
            {
                Compare(() => Store(way, new Cat[1], source, new Cat[1, 1], new Cat[1][]),
                    () => runner.Bind(Store)(way, new Cat[1], source, new Cat[1, 1], new Cat[1][]),
                    $"way {way} from a {source.GetType()} with a {source[0]}");
            }
        }

        object[][] arrays =
            [new string[1], new IPet[1], new IComparable[1], (object[])Array.CreateInstance(typeof(Dog), 1)];
        foreach (object[] items in arrays)
        {
            foreach (object item in new object[] { "text", 5, new Cat(), new Dog(), new int[1] })
            {
                Compare(() => StoreObject(items, item), () => runner.Bind(StoreObject)(items, item),
                    $"a {item} into a {items}");
            }
        }

        foreach (Func<object> item in new Func<object>[] { new Func<string>(Name), new Func<object>(Name) })
        {
            foreach (bool isMade in new[] { false, true })
            {
                Compare(() => StoreDelegate(isMade, new Func<string>[1], item),
                    () => runner.Bind(StoreDelegate)(isMade, new Func<string>[1], item), $"a {item}");
            }
        }
    }
}
