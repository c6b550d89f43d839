// What probe.c does, through the C# wrapper.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Wavemill;

static class Probe
{
    static string Text(string text) =>
        "\"" + string.Concat(text.Select(unit => "\\u" + ((int)unit).ToString("x4"))) + "\"";

    static string List<T>(IEnumerable<T> items) => "[" + string.Join(",", items) + "]";

    static void Field(string key, object value) => Console.Write($",\"{key}\":{value}");

    static void Print(Generator generator)
    {
        var tiles = generator.Tiles;
        Field("grid", (int)generator.Grid);
        Field("names", List(tiles.Select(tile => Text(tile.Name))));
        Field("glyphs", List(tiles.Select(tile => Text(tile.Glyph))));
        Field("colours", List(tiles.Select(tile =>
            List(new[] { tile.Colour.R, tile.Colour.G, tile.Colour.B, tile.Colour.A }))));
        Field("tags", List(tiles.Select(tile => List(tile.Tags.Select(Text)))));
        Field("walkable", List(tiles.Select(tile => tile.Walkable ? "true" : "false")));
        Field("gids", List(tiles.Select(tile => List(tile.Gids))));
        Field("layers", List(generator.Layers.Select(Text)));
        Field("tilesets", List(generator.Tilesets.Select(set =>
            "{\"name\":" + Text(set.Name) + ",\"firstgid\":" + set.FirstGid + "}")));
        Field("warnings", List(generator.Warnings.Select(Text)));
    }

    static void Print(Level level)
    {
        Field("seed", level.Seed);
        Field("size", List(new[] { level.Width, level.Height, level.Depth }));
        Field("tiles", List(level.Tiles));
        Field("markers", List(level.Markers.Select(marker =>
            "{\"name\":" + Text(marker.Name) + ",\"position\":" + List(new[] { marker.X, marker.Y, marker.Z }) + "}")));
        Field("metrics", List(level.Measure().Select(metric =>
            List(new[] { Text(metric.Key), metric.Value.ToString("G17", CultureInfo.InvariantCulture) }))));
    }

    static void Run(string source, string options, ulong seed, Queue<string> words)
    {
        Dictionary<string, byte[]> files = null;
        var pinned = new List<string[]>();
        string encode = null, save = null;
        int decisions = 0, steps = 0;
        while (words.Count > 0)
        {
            switch (words.Dequeue())
            {
                case "step": decisions = int.Parse(words.Dequeue()); break;
                case "encode": encode = words.Dequeue(); break;
                case "save": save = words.Dequeue(); break;
                case "pin":
                    pinned.Add(new[] { words.Dequeue(), words.Dequeue(), words.Dequeue(), words.Dequeue() });
                    break;
                case "file":
                    files = files ?? new Dictionary<string, byte[]>();
                    files.Add(words.Dequeue(), File.ReadAllBytes(words.Dequeue()));
                    break;
            }
        }

        var generator = new Generator(source, options, files);
        Pin[] pins = pinned.Select(pin =>
            new Pin(int.Parse(pin[0]), int.Parse(pin[1]), int.Parse(pin[2]), generator.FindTile(pin[3]))).ToArray();
        Level level = null;
        if (decisions == 0) level = generator.Generate(seed, pins);
        else
        {
            using (Job job = generator.Start(seed, pins))
                for (; level == null; steps++) level = job.Step(decisions);
        }
        generator.Dispose();

        Console.Write("{\"version\":" + Text(Generator.Version));
        Field("steps", steps);
        Print(generator);
        Print(level);
        if (encode != null) Field("files", List(level.Encode(encode).Select(file =>
            List(new[] { Text(file.Path), List(file.Bytes) }))));
        if (save != null) level.Save(save);
        Console.WriteLine("}");
    }

    static int Main(string[] words)
    {
        try
        {
            Run(words[0], words[1], ulong.Parse(words[2]), new Queue<string>(words.Skip(3)));
            return 0;
        }
        catch (WavemillException error)
        {
            Console.Error.WriteLine(error.Message);
            return (int)error.Kind;
        }
    }
}
