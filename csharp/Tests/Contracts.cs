using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;

namespace Townclock.Tests;

/// <summary>What no script can show: wrong calls, garbage, threads and lifetimes. Each public method is a test.</summary>
internal static class Contracts
{
    private const string Millbrook = "millbrook";

    public static void WrongCallsThrowWithTheirCauseAndChangeNothing()
    {
        using var town = Morning();
        var hash = town.Hash();
        Refused(ErrorKind.UnknownName, "did you mean `mira`", () => town.Status("myra"));
        Refused(ErrorKind.Past, "", () => town.Advance(new Moment(0)));
        Refused(ErrorKind.BadValue, "", () => town.Advance(new Moment(long.MaxValue)));
        Refused(ErrorKind.BadValue, "NaN", () => town.Place("kite", new At("town", new Vector3d(double.NaN, 0))));
        Refused(ErrorKind.BadValue, "77 is not a source", () => town.ClearOverride("mira", (Source)77));
        Refused(ErrorKind.BadValue, "1 or more", () => town.Interrupt("mira", new Hold { Minutes = 0 }));
        Throws<ArgumentException>(() => town.SetOverride("mira", Source.Quest, default(Override)));
        Throws<ArgumentOutOfRangeException>(() => town.AdvanceMinutes(double.NaN));
        Refused(null, "", () => town.SetOverride("mira", Source.Quest, new Override { At = "town/cart", Until = new Moment(0) }));
        Refused(ErrorKind.BadValue, "", () => town.Create("[1"));
        Refused(ErrorKind.BadSave, "", () => town.Load(town.Save().AsSpan(..^9)));
        Refused(ErrorKind.BadSave, "", () => town.Load([]));
        Refused(ErrorKind.Refused, "nothing is being recorded", () => town.StopRecording());
        Throws<ArgumentNullException>(() => town.Status(null!));
        Throws<ArgumentNullException>(() => town.Block(default));
        Throws<ArgumentNullException>(() => town.SetFact("weather", default));
        Throws<ArgumentNullException>(() => town.Observe("eye", default));
        Throws<ArgumentNullException>(() => town.Restore(null!));
        Throws<ArgumentNullException>(() => _ = new Town(null!));
        Throws<ArgumentException>(() => town.Status("mira\0x"));
        Throws<ArgumentException>(() => town.Status("\ud800"));
        Throws<ArgumentOutOfRangeException>(() => town.Interrupt("mira", new Hold { Priority = -1 }));
        Expect(town.Hash() == hash);
    }

    public static void WhatIsDisposedThrowsAndWhatWasMadeFromItGoesOn()
    {
        var content = TownContent.Open(Millbrook);
        var town = new Town(content);
        var (clone, snapshot, status) = (town.Clone(), town.Snapshot(), town.Status("mira"));
        content.Dispose();
        town.Dispose();
        town.Dispose();
        Expect(Throws<ObjectDisposedException>(() => town.Puppets()).ObjectName == "Town");
        Throws<ObjectDisposedException>(() => _ = new Town(content));
        Throws<ObjectDisposedException>(() => content.Check());
        clone.Jump(clone.ParseMoment("2 12:00"));
        clone.Restore(snapshot);
        Expect(clone.Now == default && clone.Status("mira").Name == status.Name);
        snapshot.Dispose();
        Throws<ObjectDisposedException>(() => clone.Restore(snapshot));
    }

    public static void AServedTownGreetsAViewerUntilItIsDisposed()
    {
        using var town = Morning();
        using var other = new TcpListener(IPAddress.Loopback, 0);
        other.Start();
        var port = (ushort)((IPEndPoint)other.LocalEndpoint).Port;
        Refused(ErrorKind.Refused, "another program has it", () => town.ServeViewer(port));
        other.Stop();
        town.ServeViewer(port);
        using var viewer = new TcpClient();
        viewer.Connect(IPAddress.Loopback, port);
        viewer.GetStream().Write("townclock viewer\n"u8);
        using var heard = new StreamReader(viewer.GetStream());
        Expect(heard.ReadLine()!.StartsWith("townclock game ", StringComparison.Ordinal));
        town.Dispose();
        Expect(heard.ReadToEnd().Contains("Millbrook", StringComparison.Ordinal));
    }

    public static void ADayOfFramesMakesNoGarbage()
    {
        using var town = Morning();
        using var morning = town.Snapshot();
        // The first time through, each text becomes a string.
        Play(town);
        town.Restore(morning);
        _ = town.TakeEvents().Count();
        var before = GC.GetAllocatedBytesForCurrentThread();
        var (events, walkers) = Play(town);
        var garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        Expect(garbage == 0, $"{garbage} bytes");
        Expect(events > 50 && walkers > 500);

        static (int, int) Play(Town town)
        {
            var (events, walkers) = (0, 0);
            for (var frame = 0; frame < 24 * 60; frame++)
            {
                town.Observe("player", new Observer("town", new Vector3d(frame % 40, 20), 200));
                town.Place("kite", new At("town", new Vector3d(30, frame % 9)));
                town.AdvanceMinutes(1);
                foreach (var happened in town.TakeEvents())
                {
                    events++;
                }
                foreach (ref readonly var puppet in town.Puppets())
                {
                    walkers += puppet.State == State.Walking ? 1 : 0;
                }
                _ = (town.Dots().Length, town.Status("mira"), town.Date(town.Now), town.Fact("weather"));
                town.Prepare(TimeSpan.Zero);
            }
            return (events, walkers);
        }
    }

    public static void PuppetsAreAsAFreshTownHasThemInEveryFrame()
    {
        using var town = Morning();
        for (var frame = 0; frame < 600; frame++)
        {
            town.AdvanceMinutes(0.7);
            using var fresh = town.Clone();
            Expect(town.Puppets().ToArray().SequenceEqual(fresh.Puppets().ToArray()), $"frame {frame}");
        }
    }

    public static void TheClockKeepsItsPaceAtAnyFrameRate()
    {
        using var town = Morning();
        var start = town.Now;
        for (var frame = 0; frame < 6001; frame++)
        {
            town.AdvanceMinutes(0.4 / 60_000);
        }
        Expect(town.Now.Millis - start.Millis == 2400);
    }

    public static void ALoopOverEventsMayChangeTheSceneAndLosesNone()
    {
        using Town nested = Morning(), plain = Morning();
        var heard = new List<TownEvent>();
        foreach (var happened in nested.TakeEvents())
        {
            heard.Add(happened);
            if (heard.Count == 1)
            {
                nested.Observe("player", "bakery");
                heard.AddRange(nested.TakeEvents().Take(2));
            }
        }
        plain.Observe("player", "bakery");
        Expect(heard.Count > 5 && heard.SequenceEqual(plain.TakeEvents()));
        Expect(heard[^1].ToString().StartsWith("TownEvent { Kind = Hook, Time = ", StringComparison.Ordinal), heard[^1].ToString());
    }

    public static void AReloadPlaysOnWithTheSameObservers()
    {
        static TownContent Lane(int x) => TownContent.FromJson($$$"""
            {"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}],
             "npcs": [{"id": "ann", "schedules": [{"blocks": [{"from": "08:00", "at": "lane/{{{x}}},0"}]}]}]}
            """);
        using var town = new Town(Lane(1));
        town.Observe("player", "lane");
        Expect(town.Puppets()[0].Position.X == 1 && town.Reload(Lane(4)).ContentChanged);
        town.AdvanceMinutes(24 * 60);
        Expect(town.Puppets()[0].Position.X == 4);
    }

    public static void ThreadsTakeTurnsEvenWithOneThatDisposes()
    {
        var town = Morning();
        var (start, calls) = (town.Now, 0);
        Parallel.For(0, 4, _ =>
        {
            Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    town.SetFact("bridge_out", Interlocked.Increment(ref calls) % 2 == 0);
                    Expect(town.Status("mira").Id == "mira" && town.Now == start);
                    if (calls > 400)
                    {
                        town.Dispose();
                    }
                }
            });
        });
    }

    public static void ASaveOptionsAndARecordingCarryOver()
    {
        using var content = TownContent.Open(Millbrook);
        using var town = new Town(content, new TownOptions { Seed = ulong.MaxValue, Facts = { ["weather"] = "rain" } });
        town.StartRecording();
        town.Jump(town.ParseMoment("3 09:40"));
        using var loaded = Town.FromSave(content, town.Save(), out var report);
        Expect(loaded.Hash() == town.Hash() && !report.ContentChanged && loaded.Fact("weather") == "rain");
        Expect(town.StopRecording().Contains($"{town.Hash():x16}", StringComparison.Ordinal));
        Expect(town.Date(town.Now) is { GameDay: 3, Weekday: "Wed", TimeOfDay.TotalMinutes: 580 });
        Expect(town.Why("mira").Contains("bakery", StringComparison.Ordinal) && content.Check().Count == 0);
    }

    public static void ATownIsReadThroughTheGamesOwnFiles()
    {
        var files = new Files
        {
            ["pak://town.json"] = """{"format": 1, "name": "Île", "include": "w/*.json"}""",
            ["pak://w/é.json"] = """{"id": "é", "places": ["bar"]}""",
        };
        using var content = TownContent.Read(files, "pak://town.json");
        Expect(content is { Name: "Île", Worlds: ["é"], Files.Count: 2 });

        files["mods/hut/mod.json"] = """{"id": "hut", "worlds": [{"id": "hut", "places": ["cot"]}]}""";
        using var modded = TownContent.Read(files, "pak://town.json", "mods/hut");
        Expect(modded is { Mods: ["hut"], Worlds: ["é", "hut"] });
        files["mods/hut/mod.json"] = """{"id": "hut", "needs": "barn"}""";
        var ofMod = Refused(ErrorKind.BadContent, "`barn`", () => TownContent.Read(files, "pak://town.json", "mods/hut")).Issues[0];
        Expect(ofMod is { Mod: "hut", IsBroughtByMods: true });

        files["pak://w/é.json"] = null;
        var issue = Refused(ErrorKind.BadContent, "the disc is scratched", () => TownContent.Read(files, "pak://town.json")).Issues[0];
        Expect(issue is { Code: "unreadable", File: "pak://town.json", Line: 1, IsError: true });
        Refused(ErrorKind.BadContent, "nowhere", () => TownContent.Open("nowhere"));
    }

    internal static int Run()
    {
        foreach (var test in typeof(Contracts).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
            Console.WriteLine($"test {test.Name} ... ok");
        }
        // Whatever was not disposed is finalised now.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return 0;
    }

    private static Town Morning()
    {
        using var content = TownContent.Open(Millbrook);
        var town = new Town(content);
        town.Jump(town.ParseMoment("1 07:00"));
        town.Observe("player", "town");
        return town;
    }

    private static void Expect(bool holds, string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"An expectation failed. {what}");
        }
    }

    private static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
    }

    private static TownclockException Refused(ErrorKind? kind, string cause, Action call)
    {
        var thrown = Throws<TownclockException>(call);
        Expect(thrown.Kind == (kind ?? thrown.Kind) && thrown.Message.Contains(cause, StringComparison.Ordinal), $"{thrown.Kind}: {thrown.Message}");
        return thrown;
    }

    private sealed class Files : Dictionary<string, string?>, ITownFiles
    {
        public byte[]? Read(string path) =>
            TryGetValue(path, out var text) ? Encoding.UTF8.GetBytes(text ?? throw new IOException("the disc is scratched")) : null;

        public IEnumerable<string>? List(string folder) =>
            Keys.Where(path => path.StartsWith(folder, StringComparison.Ordinal)).Select(path => path[folder.Length..]);
    }
}
