// The promises of the C# wrapper, each a method that test_programs.py runs by name.
using System;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Wavemill;

static class Checks
{
    static void Assert(bool holds)
    {
        if (!holds) throw new Exception("a check failed");
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T error) { return error; }
        throw new Exception("no " + typeof(T).Name);
    }

    public static void ADisposedObjectThrowsAndKeepsItsProperties()
    {
        var generator = new Generator("terrain", "size = '6x4'");
        Level level = generator.Generate(0);
        Job job = generator.Start(0);
        foreach (IDisposable used in new IDisposable[] { generator, level, job, generator, level, job }) used.Dispose();
        Throws<ObjectDisposedException>(() => generator.Generate(0));
        Throws<ObjectDisposedException>(() => job.Step(1));
        Throws<ObjectDisposedException>(() => level.Measure());
        Assert(level[5, 2] == level.Tiles[2 * 6 + 5] && generator.Tiles.Any(tile => tile.Name == "water"));
    }

    public static void BadArgumentsThrow()
    {
        Throws<ArgumentNullException>(() => new Generator(null));
        Throws<ArgumentException>(() => new Generator("terrain", "size = 4\0\nconnect = true"));
        Throws<ArgumentException>(() => new Generator("\ud800.txt"));
        var generator = new Generator("terrain", "size = '6x4'");
        Throws<ArgumentOutOfRangeException>(() => Console.Write(generator.Generate(0)[6, 0]));
        Assert(Throws<WavemillException>(() => generator.Start(0).TileAt(-1, 0)).Message.Contains("-1,0,0 lies"));
        Assert(Throws<WavemillException>(() => generator.Start(0).CopyTiles(new int[23])).Kind == ErrorKind.BadInput);
        Assert(Throws<WavemillException>(() => generator.Start(0).CopyTiles(null)).Kind == ErrorKind.BadInput);
    }

    public static void AJobShowsItsTilesAndProgress()
    {
        Job job = new Generator("terrain", "size = '12x8'").Start(0);
        var tiles = new int[12 * 8];
        Assert(job.Step(10) == null);
        job.CopyTiles(tiles);
        JobProgress progress = job.GetProgress();
        int decided = tiles.Count(tile => tile != Job.Undecided);
        Assert(decided >= 10 && progress.Phase == Phase.Searching);
        Assert(Math.Round(progress.Share * tiles.Length) == decided);
        Level level = job.Step(int.MaxValue);
        job.CopyTiles(tiles);
        Assert(tiles.SequenceEqual(level.Tiles.Select(tile => (int)tile)) && job.TileAt(11, 3) == level[11, 3]);
        Assert(job.GetProgress().Phase == Phase.Ended);
    }

    public static void ThreadsShareAGeneratorWhileForgottenLevelsAreCollected()
    {
        var generator = new Generator("island", "size = 20");
        ushort[][] alone = Enumerable.Range(0, 10).Select(seed => generator.Generate((ulong)seed).Tiles).ToArray();
        Parallel.For(0, 200, call =>
        {
            Assert(generator.Generate((ulong)(call % 10)).Tiles.SequenceEqual(alone[call % 10]));
            if (call % 20 == 0) GC.Collect();
        });
        GC.WaitForPendingFinalizers();
    }

    public static void AnObjectMayBeDisposedWhileAnotherThreadCallsIt()
    {
        for (int round = 0; round < 40; round++)
        {
            var generator = new Generator("terrain", "size = 20");
            Level level = generator.Generate(0);
            Job job = generator.Start(0);
            Action[] calls =
            {
                () => generator.Generate(1), () => job.Step(1), () => level.Encode("a.json"), () => level.Measure(),
            };
            Action call = calls[round % calls.Length];
            var started = new ManualResetEventSlim();
            Task caller = Task.Run(() => Throws<ObjectDisposedException>(() =>
            {
                while (true) { call(); started.Set(); }
            }));
            started.Wait();
            foreach (IDisposable used in new IDisposable[] { generator, level, job }) used.Dispose();
            caller.Wait();
        }
    }

    public static void ALevelIsNotSavedOverItsSampleFromAnotherWorkingFolder()
    {
        const string Sample = "######\n#....#\n#....#\n#....#\n######\n";
        Directory.CreateDirectory("maps");
        File.WriteAllText("maps/room.txt", Sample);
        var generator = new Generator("maps/room.txt", "size = '9x7'");
        Directory.SetCurrentDirectory("maps");
        Assert(Throws<WavemillException>(() => generator.Generate(7).Save("room.txt")).Message.Contains("is an input"));
        Assert(File.ReadAllText("room.txt") == Sample);
    }

    public static void ATokenCancelsAJobThatWouldTakeHours()
    {
        var generator = new Generator("dungeon", "improve = 'path_length'\nimprove-steps = 100000000");
        CancellationToken token = new CancellationTokenSource(50).Token;
        Assert(Throws<OperationCanceledException>(() => generator.Generate(0, null, token)).CancellationToken == token);
        Throws<OperationCanceledException>(() => generator.Start(0).Step(1, token));
    }

    static void Main(string[] words) => typeof(Checks).GetMethod(words[0]).Invoke(null, null);
}
