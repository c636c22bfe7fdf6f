using System.Diagnostics;

namespace Townclock.Tests;

/// <summary>The frames of `cargo xtask bench --only bindings`.</summary>
internal static class Frames
{
    private const int Count = 3600;

    public static void Measure(string path)
    {
        using var content = TownContent.Open(path);
        var (best, sum) = (double.MaxValue, 0.0);
        for (var run = 0; run < 6; run++)
        {
            using var town = new Town(content);
            town.Jump(town.ParseMoment("1 08:00"));
            town.Observe("camera", "square");
            Frame(town);
            var clock = Stopwatch.StartNew();
            for (var frame = 0; frame < Count; frame++)
            {
                sum = Frame(town);
            }
            best = Math.Min(best, clock.Elapsed.TotalSeconds / Count);
        }
        Console.WriteLine($"{best} {sum}");
    }

    private static double Frame(Town town)
    {
        town.Advance(town.Now.PlusMillis(1000));
        foreach (var happened in town.TakeEvents())
        {
            GC.KeepAlive(happened.Id);
        }
        var sum = 0.0;
        foreach (ref readonly var puppet in town.Puppets())
        {
            sum += puppet.Position.X;
        }
        return sum;
    }
}
