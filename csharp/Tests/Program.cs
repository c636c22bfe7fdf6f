using Townclock.Tests;

switch (args)
{
    case ["play", .. var scripts]:
        for (var index = 0; index < scripts.Length; index += 2)
        {
            Player.Play(scripts[index], scripts[index + 1]);
        }
        return 0;
    case ["frames", var town]:
        Frames.Measure(town);
        return 0;
    default:
        return Contracts.Run();
}
