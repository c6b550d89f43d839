// Prints a dungeon that has floor in its middle, made a few decisions at a time, and then its markers.
using System;
using Wavemill;

static class Example
{
    static void Main()
    {
        using (var generator = new Generator("dungeon", "size = '40x16'\nconnect = true\nstart-goal = true"))
        using (Job job = generator.Start(7, new[] { new Pin(20, 8, generator.FindTile("floor")) }))
        {
            // A game would take one step a frame, or call generator.Generate on another thread.
            Level level = null;
            while (level == null) level = job.Step(50);

            for (int y = 0; y < level.Height; y++)
            {
                for (int x = 0; x < level.Width; x++) Console.Write(generator.Tiles[level[x, y]].Glyph);
                Console.WriteLine();
            }
            foreach (Marker marker in level.Markers) Console.WriteLine($"{marker.Name} at {marker.X},{marker.Y}");
            level.Dispose();
        }
    }
}
