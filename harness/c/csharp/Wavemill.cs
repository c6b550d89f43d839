// wavemill for C#: add this file to your project, and the C library beside it.
// It needs C# 7 and .NET Standard 2.1, and uses no unsafe code and no callbacks from native code.
// Every object may be used from any thread, and disposed in any order.

#if NET5_0_OR_GREATER
#pragma warning disable CS8600, CS8603, CS8604, CS8618, CS8625 // C# 7 cannot mark a reference as nullable.
#endif

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Wavemill
{
    /// <summary>Why a call failed. A cancelled one throws OperationCanceledException.</summary>
    public enum ErrorKind { Io = 1, BadInput = 2, NoMap = 3, Impossible = 4, Panic = 6 }

    /// <summary>The shape of the cells. Of hexagons, every other row or column is moved.</summary>
    public enum GridKind { Square, HexOddRows, HexEvenRows, HexOddColumns, HexEvenColumns }

    /// <summary>What a job is doing. It may go back from refining to searching.</summary>
    public enum Phase { Searching, Refining, Ended }

    /// <summary>A failure, with the message that the command would print.</summary>
    public sealed class WavemillException : Exception
    {
        public ErrorKind Kind { get; }

        internal WavemillException(ErrorKind kind, string message) : base(message) { Kind = kind; }
    }

    /// <summary>A tile that one level must have at one cell.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Pin
    {
        public int X, Y, Z, Tile;

        public Pin(int x, int y, int tile) : this(x, y, 0, tile) { }

        public Pin(int x, int y, int z, int tile) { X = x; Y = y; Z = z; Tile = tile; }
    }

    /// <summary>How far a job is. Share runs from 0 to 1 in each phase, and falls when the search backs up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct JobProgress
    {
        public Phase Phase;
        public double Share;
    }

    /// <summary>What a tile's number stands for.</summary>
    public sealed class TileInfo
    {
        public string Name { get; }
        /// <summary>Its character in a text file.</summary>
        public string Glyph { get; }
        /// <summary>The other names that select it.</summary>
        public IReadOnlyList<string> Tags { get; }
        /// <summary>Its Tiled gid on each of the generator's layers, with Tiled's flip bits.</summary>
        public IReadOnlyList<uint> Gids { get; }
        public (byte R, byte G, byte B, byte A) Colour { get; }
        public bool Walkable { get; }

        internal TileInfo(Native.Tile tile, UIntPtr layerCount)
        {
            Name = Native.Text(tile.Name);
            Glyph = Native.Text(tile.Glyph);
            Tags = Native.Texts(tile.Tags, tile.TagCount);
            Gids = Native.Items(tile.Gids, layerCount, sizeof(uint), at => unchecked((uint)Marshal.ReadInt32(at)));
            Colour = (tile.R, tile.G, tile.B, tile.A);
            Walkable = tile.Walkable != 0;
        }
    }

    /// <summary>One tileset of a Tiled map.</summary>
    public sealed class TilesetInfo
    {
        public string Name { get; }
        public uint FirstGid { get; }

        internal TilesetInfo(Native.Tileset tileset) { Name = Native.Text(tileset.Name); FirstGid = tileset.FirstGid; }
    }

    /// <summary>One file of a level.</summary>
    public sealed class LevelFile
    {
        public string Path { get; }
        public byte[] Bytes { get; }

        internal LevelFile(Native.File file)
        {
            Path = Native.Text(file.Path);
            Bytes = Native.Bytes(file.Bytes, checked((int)file.Size));
        }
    }

    /// <summary>A named thing at a cell: "start", "goal", "key1", or a name from the recipe.</summary>
    public sealed class Marker
    {
        public string Name { get; }
        public int X { get; }
        public int Y { get; }
        public int Z { get; }

        internal Marker(Native.Marker marker)
        {
            Name = Native.Text(marker.Name);
            X = marker.X;
            Y = marker.Y;
            Z = marker.Z;
        }
    }

    /// <summary>
    /// A source with its rules compiled. Open it once, and generate from it on any number of threads.
    /// </summary>
    public sealed class Generator : IDisposable
    {
        readonly Handle handle;

        /// <summary>The version of the C library.</summary>
        public static string Version => Native.Text(Native.wavemill_version());

        public int Width { get; }
        public int Height { get; }
        /// <summary>1 in 2D.</summary>
        public int Depth { get; }
        public GridKind Grid { get; }
        /// <summary>Its tiles, by number.</summary>
        public IReadOnlyList<TileInfo> Tiles { get; }
        /// <summary>The names of a Tiled source's tile layers, from the bottom up.</summary>
        public IReadOnlyList<string> Layers { get; }
        /// <summary>A Tiled source's tilesets.</summary>
        public IReadOnlyList<TilesetInfo> Tilesets { get; }
        /// <summary>What the command would warn of.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>
        /// Opens a built-in dataset by name, or a recipe, tileset, sample or folder of samples by path.
        /// </summary>
        /// <param name="source">The name or the path.</param>
        /// <param name="options">Recipe keys as TOML.</param>
        /// <param name="files">Files by their paths, to be read in place of the disk.</param>
        public Generator(string source, string options = "", IReadOnlyDictionary<string, byte[]> files = null)
        {
            byte[] name = Native.Utf8(source, nameof(source));
            byte[] toml = Native.Utf8(options ?? "", nameof(options));
            IntPtr opened;
            IntPtr store = files == null ? IntPtr.Zero : Native.wavemill_files_new();
            using (var memory = new Handle(store, Native.wavemill_files_free))
            {
                foreach (var file in files ?? new Dictionary<string, byte[]>())
                {
                    byte[] path = Native.Utf8(file.Key, nameof(files));
                    byte[] bytes = file.Value ?? throw new ArgumentException(file.Key + " is null", nameof(files));
                    Native.Check(Native.wavemill_files_add(memory, path, bytes, Native.Count(bytes)));
                }
                Native.Check(Native.wavemill_open(name, toml, memory, out opened));
            }
            handle = new Handle(opened, Native.wavemill_generator_free);
            var fields = Marshal.PtrToStructure<Native.Generator>(opened);
            Width = fields.Width;
            Height = fields.Height;
            Depth = fields.Depth;
            Grid = fields.Grid;
            Tiles = Native.Structs(fields.Tiles, fields.TileCount,
                (Native.Tile tile) => new TileInfo(tile, fields.LayerCount));
            Layers = Native.Texts(fields.Layers, fields.LayerCount);
            Tilesets = Native.Structs(fields.Tilesets, fields.TilesetCount,
                (Native.Tileset set) => new TilesetInfo(set));
            Warnings = Native.Texts(fields.Warnings, fields.WarningCount);
            GC.KeepAlive(handle);
        }

        /// <summary>A tile's number, by its name, or by a glyph or a tag that only it has.</summary>
        public int FindTile(string name)
        {
            Native.Check(Native.wavemill_find_tile(handle, Native.Utf8(name, nameof(name)), out int tile));
            return tile;
        }

        /// <summary>A seed's level. The pins hold for this call alone.</summary>
        public Level Generate(ulong seed, Pin[] pins = null, CancellationToken token = default(CancellationToken))
        {
            using (var cancel = new Cancellation(token))
            {
                UIntPtr count = Native.Count(pins);
                Native.Check(Native.wavemill_generate(handle, seed, pins, count, cancel.Flag, out IntPtr level), token);
                return new Level(level);
            }
        }

        /// <summary>Begins the job that Generate would run, to be spread over frames.</summary>
        public Job Start(ulong seed, Pin[] pins = null)
        {
            Native.Check(Native.wavemill_job_start(handle, seed, pins, Native.Count(pins), out IntPtr job));
            return new Job(job);
        }

        public void Dispose() => handle.Dispose();
    }

    /// <summary>One seed's level in the making.</summary>
    public sealed class Job : IDisposable
    {
        /// <summary>In place of a tile's number, for a cell that has no tile yet.</summary>
        public const int Undecided = -1;

        readonly Handle handle;

        internal Job(IntPtr job) { handle = new Handle(job, Native.wavemill_job_free); }

        /// <summary>
        /// Makes up to that many decisions. Gives the level once the job has ended, and until then null.
        /// A step that is cancelled ends the job.
        /// </summary>
        public Level Step(int decisions, CancellationToken token = default(CancellationToken))
        {
            using (var cancel = new Cancellation(token))
            {
                Native.Check(Native.wavemill_job_step(handle, decisions, cancel.Flag, out IntPtr level), token);
                return level == IntPtr.Zero ? null : new Level(level);
            }
        }

        /// <summary>The tile that a cell has so far, or Undecided. It may change until the job ends.</summary>
        public int TileAt(int x, int y, int z = 0)
        {
            Native.Check(Native.wavemill_job_tile(handle, x, y, z, out int tile));
            return tile;
        }

        /// <summary>The same for every cell, into an array of Width * Height * Depth.</summary>
        public void CopyTiles(int[] tiles) =>
            Native.Check(Native.wavemill_job_tiles(handle, tiles, Native.Count(tiles)));

        /// <summary>How far it is. During the search this looks at every cell.</summary>
        public JobProgress GetProgress()
        {
            Native.Check(Native.wavemill_job_progress(handle, out JobProgress progress));
            return progress;
        }

        public void Dispose() => handle.Dispose();
    }

    /// <summary>A finished map. Its properties can still be read after Dispose.</summary>
    public sealed class Level : IDisposable
    {
        readonly Handle handle;

        public ulong Seed { get; }
        public int Width { get; }
        public int Height { get; }
        public int Depth { get; }
        /// <summary>
        /// Each cell's tile, at (z * Height + y) * Width + x. Edits to it do not reach Encode, Save or Measure.
        /// </summary>
        public ushort[] Tiles { get; }
        public IReadOnlyList<Marker> Markers { get; }
        /// <summary>What the command would warn of, or null.</summary>
        public string Warning { get; }

        internal Level(IntPtr level)
        {
            handle = new Handle(level, Native.wavemill_level_free);
            var fields = Marshal.PtrToStructure<Native.Level>(level);
            Seed = fields.Seed;
            Width = fields.Width;
            Height = fields.Height;
            Depth = fields.Depth;
            // Marshal.Copy takes no ushort[].
            byte[] bytes = Native.Bytes(fields.Tiles, (int)fields.CellCount * sizeof(ushort));
            Tiles = new ushort[(int)fields.CellCount];
            Buffer.BlockCopy(bytes, 0, Tiles, 0, bytes.Length);
            Markers = Native.Structs(fields.Markers, fields.MarkerCount, (Native.Marker marker) => new Marker(marker));
            Warning = Native.Text(fields.Warning);
            GC.KeepAlive(handle);
        }

        /// <summary>The tile at a cell.</summary>
        public int this[int x, int y, int z = 0]
        {
            get
            {
                if (x < 0 || x >= Width || y < 0 || y >= Height || z < 0 || z >= Depth)
                    throw new ArgumentOutOfRangeException(
                        null, $"the cell {x},{y},{z} lies outside the {Width}x{Height}x{Depth} map");
                return Tiles[(z * Height + y) * Width + x];
            }
        }

        /// <summary>The metrics that the `metrics` option names, or else the default set.</summary>
        public IReadOnlyDictionary<string, double> Measure()
        {
            // The metrics belong to the level, so another thread's Dispose must wait until they are copied.
            lock (handle)
            {
                Native.Check(Native.wavemill_level_metrics(handle, out Native.Metrics list));
                var metrics = new Dictionary<string, double>();
                foreach (var metric in Native.Structs(list.Items, list.Count, (Native.Metric item) => item))
                    metrics[Native.Text(metric.Name)] = metric.Value;
                return metrics;
            }
        }

        /// <summary>The files that Save would write: first the level's own, then its tilesets and markers.</summary>
        public IReadOnlyList<LevelFile> Encode(string path)
        {
            Native.Check(Native.wavemill_level_encode(handle, Native.Utf8(path, nameof(path)), out IntPtr encoded));
            using (new Handle(encoded, Native.wavemill_encoded_free))
            {
                var fields = Marshal.PtrToStructure<Native.Encoded>(encoded);
                return Native.Structs(fields.Files, fields.FileCount, (Native.File file) => new LevelFile(file));
            }
        }

        /// <summary>Writes the level as `wavemill generate -o` does. The extension picks the format.</summary>
        public void Save(string path, bool overwriteMarkers = false) =>
            Native.Check(Native.wavemill_level_save(handle, Native.Utf8(path, nameof(path)), overwriteMarkers));

        public void Dispose()
        {
            lock (handle) handle.Dispose();
        }
    }

    // Owns a native object, or stands for NULL.
    sealed class Handle : SafeHandle
    {
        internal static readonly Handle Null = new Handle(IntPtr.Zero, null);

        readonly Action<IntPtr> free;

        internal Handle(IntPtr pointer, Action<IntPtr> free) : base(IntPtr.Zero, true)
        {
            this.free = free;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            free(handle);
            return true;
        }
    }

    // A native flag that follows a token for the length of one call.
    struct Cancellation : IDisposable
    {
        internal readonly Handle Flag;
        readonly CancellationTokenRegistration registration;

        internal Cancellation(CancellationToken token) : this()
        {
            Flag = Handle.Null;
            if (!token.CanBeCanceled) return;
            Flag = new Handle(Native.wavemill_cancel_new(), Native.wavemill_cancel_free);
            registration = token.Register(flag => Native.wavemill_cancel_set((Handle)flag), Flag);
        }

        public void Dispose()
        {
            // This waits for a callback that is running.
            registration.Dispose();
            if (Flag != Handle.Null) Flag.Dispose();
        }
    }

    // wavemill.h, and reading what it gives.
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "wavemill";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        const int Ok = 0, Cancelled = 5;
        static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);

#pragma warning disable 649 // The marshaller fills these fields.
        internal struct Generator
        {
            public int Width, Height, Depth;
            public GridKind Grid;
            public IntPtr Tiles; public UIntPtr TileCount;
            public IntPtr Layers; public UIntPtr LayerCount;
            public IntPtr Tilesets; public UIntPtr TilesetCount;
            public IntPtr Warnings; public UIntPtr WarningCount;
        }

        internal struct Level
        {
            public ulong Seed;
            public int Width, Height, Depth;
            public IntPtr Tiles; public UIntPtr CellCount;
            public IntPtr Markers; public UIntPtr MarkerCount;
            public IntPtr Warning;
        }

        internal struct Tile
        {
            public IntPtr Name, Glyph, Tags;
            public UIntPtr TagCount;
            public IntPtr Gids;
            public byte R, G, B, A, Walkable;
        }
        internal struct Tileset { public IntPtr Name; public uint FirstGid; }
        internal struct Marker { public IntPtr Name; public int X, Y, Z; }
        internal struct Metric { public IntPtr Name; public double Value; }
        internal struct Metrics { public IntPtr Items; public UIntPtr Count; }
        internal struct File { public IntPtr Path, Bytes; public UIntPtr Size; }
        internal struct Encoded { public IntPtr Files; public UIntPtr FileCount; }
#pragma warning restore 649

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr wavemill_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr wavemill_last_error();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr wavemill_files_new();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_files_add(Handle files, byte[] path, byte[] bytes, UIntPtr size);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_files_free(IntPtr files);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_open(byte[] source, byte[] options, Handle files, out IntPtr generator);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_find_tile(Handle generator, byte[] name, out int tile);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_generator_free(IntPtr generator);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr wavemill_cancel_new();
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_cancel_set(Handle cancel);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_cancel_free(IntPtr cancel);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_generate(
            Handle generator, ulong seed, Pin[] pins, UIntPtr pinCount, Handle cancel, out IntPtr level);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_job_start(
            Handle generator, ulong seed, Pin[] pins, UIntPtr pinCount, out IntPtr job);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_job_step(Handle job, int decisions, Handle cancel, out IntPtr level);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_job_tile(Handle job, int x, int y, int z, out int tile);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_job_tiles(Handle job, [Out] int[] tiles, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_job_progress(Handle job, out JobProgress progress);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_job_free(IntPtr job);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_level_metrics(Handle level, out Metrics metrics);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_level_encode(Handle level, byte[] path, out IntPtr encoded);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int wavemill_level_save(
            Handle level, byte[] path, [MarshalAs(UnmanagedType.I1)] bool overwriteMarkers);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_level_free(IntPtr level);
        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void wavemill_encoded_free(IntPtr encoded);

        internal static void Check(int status, CancellationToken token = default(CancellationToken))
        {
            if (status == Ok) return;
            if (status == Cancelled) throw new OperationCanceledException(token);
            throw new WavemillException((ErrorKind)status, Text(wavemill_last_error()));
        }

        internal static byte[] Utf8(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("the text holds a NUL character", name);
            return StrictUtf8.GetBytes(text + "\0");
        }

        internal static UIntPtr Count(Array items) => new UIntPtr((uint)(items?.Length ?? 0));

        internal static string Text(IntPtr start) => start == IntPtr.Zero ? null : Marshal.PtrToStringUTF8(start);

        internal static string[] Texts(IntPtr start, UIntPtr count) =>
            Items(start, count, IntPtr.Size, at => Text(Marshal.ReadIntPtr(at)));

        internal static byte[] Bytes(IntPtr start, int count)
        {
            var bytes = new byte[count];
            if (count > 0) Marshal.Copy(start, bytes, 0, count);
            return bytes;
        }

        internal static T[] Structs<TNative, T>(IntPtr start, UIntPtr count, Func<TNative, T> convert) =>
            Items(start, count, Marshal.SizeOf<TNative>(), at => convert(Marshal.PtrToStructure<TNative>(at)));

        internal static T[] Items<T>(IntPtr start, UIntPtr count, int size, Func<IntPtr, T> read)
        {
            var items = new T[(int)count];
            for (int index = 0; index < items.Length; index++) items[index] = read(start + index * size);
            return items;
        }
    }
}
