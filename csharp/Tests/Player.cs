using System.Collections;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Townclock.Tests;

/// <summary>Answers a script through the typed calls, so that its answers can be compared with the library's.</summary>
internal sealed class Player(Town town, JsonObject line)
{
    private static readonly JsonNamingPolicy Snake = JsonNamingPolicy.SnakeCaseLower;

    public static void Play(string path, string script)
    {
        using var content = TownContent.Open(path);
        using var town = new Town(content);
        foreach (var text in File.ReadLines(script).Where(text => text.StartsWith('{')))
        {
            Console.WriteLine(new Player(town, JsonNode.Parse(text)!.AsObject()).Answer().ToJsonString());
        }
    }

    private string Id => Text("id")!;

    private string Npc => Text("npc")!;

    private JsonObject Answer()
    {
        try
        {
            return With(Play(Text("op")!), ("ok", true), ("events", town.TakeEvents().ToArray()));
        }
        catch (TownclockException refusal)
        {
            return With(null, ("ok", false), ("error", refusal.Message));
        }
    }

    // These are the ops that C# spells otherwise than scripts do.
    private JsonObject? Play(string op) => op switch
    {
        "where" => Where(town.Status(Id)),
        "get" when Id != null => With(null, ("values", town.Fields(Id))),
        "get" => With(null, ("values", town.Facts()), ("time", town.Now), ("story", town.ActiveBeats())),
        "set" => Do(Id != null ? () => town.SetFields(Id, Values()) : () => town.SetFacts(Values())),
        "route" => Route(town.Route(Text("from")!, Text("to")!, Npc, Time("time"))),
        "portal" => Portal(town.Portal(Id!, Npc)),
        "why" => JsonNode.Parse(town.WhyAsJson(Npc, Time("time")))!.AsObject(),
        "find" => With(null, ("found", town.Find(Wanted(), Time("from"), Time("to")))),
        "override" => Do(() => town.SetOverride(Npc, Slot(), new Override
        {
            Json = Without("npc", "source", "from", "until").ToJsonString(),
            From = Time("from"),
            Until = Time("until"),
        })),
        "clear" => With(null, ("cleared", town.ClearOverride(Npc, Slot()))),
        "interrupt" => Do(() => town.Interrupt(Npc, new Hold
        {
            Name = Text("hold"),
            Priority = (int?)line["priority"],
            Minutes = (int?)line["minutes"],
            Force = (bool?)line["force"] == true,
            Transient = (bool?)line["transient"] == true,
        })),
        "release" when Text("at") is string at => Do(() => town.ReleaseAt(Npc, Text("hold") ?? "default", at)),
        "release" => Do(() => town.Release(Npc, Text("hold") ?? "default")),
        "face" => Do(() => town.Face(Npc, Text("toward") ?? Text("facing")!)),
        "observe" => Do(() => town.Observe(Id, Eye())),
        "follow" or "unfollow" => Do(() => town.Follow(Npc, op == "follow")),
        "puppets" => With(null, ("puppets", town.Puppets().ToArray()), ("dots", town.Dots().ToArray())),
        "create" => With(null, ("id", town.Create(With(Without("to"), Text("to") is string to ? [("in", to)] : []).ToJsonString()))),
        "place" => With(Declared(op), ("id", Id), ("drift", Drift(Id))),
        "remove" or "give" => With(Declared(op), ("id", Id)),
        "patch" => Do(() => town.Patch(Id!, line["content"]!.ToJsonString())),
        "patch_content" => With(null, ("content", town.PatchContent(Id!))),
        "day" => With(null, ("steps", town.Day(Npc))),
        "save" => With(null, ("data", Convert.ToHexString(town.Save()).ToLowerInvariant())),
        "load" => Json(town.Load(Convert.FromHexString(Text("data")!)))!.AsObject(),
        _ => Declared(op),
    };

    private JsonObject? Declared(string op)
    {
        var method = typeof(Town).GetMethods().Single(method => Snake.ConvertName(method.Name) == op);
        var arguments = method.GetParameters().Select(object? (parameter) =>
            parameter.ParameterType == typeof(Moment) ? Time(parameter.Name!)
            : parameter.ParameterType == typeof(At) ? (At)Text(parameter.Name!)!
            : line[Snake.ConvertName(parameter.Name!)]?.Deserialize(parameter.ParameterType)
                ?? (parameter.HasDefaultValue ? parameter.DefaultValue : null));
        var answer = method.Invoke(town, BindingFlags.DoNotWrapExceptions, null, [.. arguments], null);
        return answer == null ? null : With(null, (op, answer));
    }

    private JsonObject Where(Status status)
    {
        var holds = town.Npcs().Contains(status.Id) ? town.Holds(status.Id) : [];
        return With(Json(status)!.AsObject(), ("inventory", town.Inventory(status.Id)), ("holds", holds), ("drift", Drift(status.Id)));
    }

    private JsonArray? Drift(string id) =>
        town.Npcs().Contains(id) && town.Drift(id) is Vector3d drift ? Axes(drift, town.Status(id).Dimensions) : null;

    private JsonObject Route(Route? route)
    {
        var legs = (route?.Points ?? []).GroupBy(point => point.Leg, point => point.At).Select(leg => With(
            null, ("world", leg.First().World), ("points", leg.Select(at => Axes(at.Position, at.Dimensions)).OfType<JsonArray>())));
        return With(null, ("cost", route?.Cost), ("length", route?.Length), ("minutes", route?.Minutes), ("legs", legs));
    }

    private JsonObject Portal(PortalTimes times) => With(null, ("open", times.Open), ("opens", times.Opens), ("shuts", times.Shuts));

    private Search Wanted() =>
        Text("staffed") is string staffed ? Search.Staffed(staffed, Text("activity"))
        : line["distance"] is JsonNode distance ? Search.NextMeeting(Npc, Text("meets")!, (double)distance)
        : Text("meets") is string other ? Search.NextMeeting(Npc, other)
        : Npc != null ? Search.NextVisit(Npc, Text("at")!)
        : Search.Visitors(Text("at")!);

    private Observer Eye() => line["position"]?.Deserialize<double[]>() is [var x, var y, .. var z] && line["radius"] != null
        ? new Observer(Text("world")!, new Vector3d(x, y, z.Sum()), (double)line["radius"]!)
        : Text("world")!;

    private Dictionary<string, Value> Values() => line["values"]!.AsObject().ToDictionary(pair => pair.Key, Value (pair) => pair.Value!.GetValueKind() switch
    {
        JsonValueKind.String => (string)pair.Value!,
        JsonValueKind.Number => (double)pair.Value,
        _ => (bool)pair.Value,
    });

    private string? Text(string key) => (string?)line[key];

    private Moment? Time(string key) => Text(key) is string text ? town.ParseMoment(text) : null;

    private Source Slot() => Enum.Parse<Source>(Text("source")!, ignoreCase: true);

    private JsonObject Without(params string[] keys) =>
        new(line.Where(pair => !keys.Append("op").Append("expect").Contains(pair.Key)).Select(pair => KeyValuePair.Create(pair.Key, pair.Value?.DeepClone())));

    private static JsonObject? Do(Action command)
    {
        command();
        return null;
    }

    private JsonObject With(JsonObject? fields, params (string Key, object? Value)[] more)
    {
        fields ??= [];
        foreach (var (key, value) in more)
        {
            fields[key] = Json(value);
        }
        return fields;
    }

    private static JsonArray? Axes(Vector3d at, int dimensions) =>
        dimensions == 0 ? null : new JsonArray(new JsonNode[] { at.X, at.Y, at.Z }[..dimensions]);

    /// <summary>Any answer as a script shows it.</summary>
    private JsonNode? Json(object? value) => value switch
    {
        null => null,
        JsonNode node => node,
        string or bool or int or double => JsonSerializer.SerializeToNode(value),
        ulong hash => $"{hash:x16}",
        Enum word => JsonNamingPolicy.KebabCaseLower.ConvertName(word.ToString()),
        Moment moment => town.FormatMoment(moment),
        Value one => Json(one.AsText ?? one.AsNumber ?? (object?)one.AsBool),
        Dictionary<string, Value> values => With(null, [.. values.Select(pair => (pair.Key, (object?)pair.Value))]),
        IEnumerable list => new JsonArray([.. list.Cast<object>().Select(Json)]),
        _ => With(null, [.. value.GetType().GetProperties().Select(property => Field(value, property))]),
    };

    private static (string, object?) Field(object record, PropertyInfo property) => (record, property.Name, property.GetValue(record)) switch
    {
        (_, "Dimensions" or "Heading" or "Due", _) or (TownEvent, "Once", false) => ("unshown", null),
        (TownEvent { Kind: not EventKind.Hook }, "CatchUp", _) => ("unshown", null),
        (TownEvent, "Kind", var kind) => ("type", kind),
        (_, "InInventoryOf", var holder) => ("in", holder),
        (_, "Meta", string meta) => ("meta", JsonNode.Parse(meta)),
        (Puppet, "Offset", Vector3d { X: 0, Y: 0, Z: 0 }) => ("unshown", null),
        (_, var name, Vector3d at) => (Snake.ConvertName(name), Axes(at, (int)record.GetType().GetProperty("Dimensions")!.GetValue(record)!)),
        (_, var name, var value) => (Snake.ConvertName(name), value),
    };
}
