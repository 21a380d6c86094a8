// The host's end of spiderlab's VR link, with its fail-safe. It needs nothing from Unity, starts no
// thread and never blocks. spiderlab-vr(7) describes the messages.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Runtime.Serialization.Json;
using System.Text;
using System.Xml;
using System.Xml.Linq;

namespace Spiderlab
{
    /// <summary>What must be on screen.</summary>
    public sealed class Picture
    {
        public string Scene = "relax";
        /// <summary>A value for each attribute; null in the relax scene.</summary>
        public IReadOnlyDictionary<string, int> Spider;
        public bool Slider;
    }

    /// <summary>What the participant must be told, whatever the scene.</summary>
    public sealed class Panel
    {
        /// <summary>Why the scene is calm: preflight, rest, pause, stop, forms, end or "".</summary>
        public string Reason { get; internal set; } = "";
        public bool Linked { get; internal set; }
        public bool DryRun { get; internal set; }
        /// <summary>What is being recorded, and so where the knob belongs; null is no rating.</summary>
        public int? Suds { get; internal set; }
        /// <summary>An invitation to rate is still unanswered.</summary>
        public bool Asking { get; internal set; }
        public bool PractisedRating { get; internal set; }
        public bool PractisedStop { get; internal set; }
    }

    public sealed class SpiderLink : IDisposable
    {
        const int Version = 1;
        const long PingMs = 500, SilenceMs = 2000;
        const int MaxCallers = 8, LinesPerFrame = 1024;
        static readonly string[] ReasonsUnderWay = { "rest", "pause", "stop", "forms" };

        /// <summary>Show this in the present frame. Going to relax is a cut, never a blend.</summary>
        public event Action<Picture> Changed;
        /// <summary>After every Changed, and whenever the panel changes by itself.</summary>
        public event Action<Panel> PanelChanged;
        /// <summary>Once for each invitation to rate, also when the last one is still unanswered.</summary>
        public event Action Invited;
        /// <summary>For the operator: who connected, who was refused, why the scene went calm.</summary>
        public event Action<string> Noted;

        public Picture Picture { get; private set; } = new Picture();
        public Panel Panel { get; } = new Panel();
        /// <summary>Set it to a reason while nobody can see the scene; consoles are then turned away.</summary>
        public string Outage { get; set; }
        public int Port => ((IPEndPoint)listener.LocalEndpoint).Port;

        readonly TcpListener listener;
        readonly string token, hello;
        readonly Stopwatch clock = Stopwatch.StartNew();
        // Those who have yet to say hello wait apart, where they keep no console out.
        readonly List<Peer> callers = new List<Peer>();
        readonly List<(long Seq, bool Exposing)> unacknowledged = new List<(long, bool)>();
        readonly Dictionary<string, int> valueCounts;
        Peer console;
        // Version 1 of the link asks neither of a console, and `spiderlab host --check` gives neither.
        bool givesReceipts, tellsRating;
        bool underWay; // the last show was of a session between its start and its end
        bool relaxOwed, receiptOwed, stopped;
        // So that a restarted host repeats no id.
        long stopId = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() * 1000;
        long sudsSent, pingDueMs;
        string lastNote;

        /// <param name="token">The study's. Empty admits any console, and so only suits loopback.</param>
        /// <param name="scenes">With the attributes: what this host can show, which preflight checks.</param>
        /// <param name="valueCounts">How many values each attribute has. Without them preflight checks only the names.</param>
        public SpiderLink(IPEndPoint address, string token, string[] scenes, string[] attributes, int[] valueCounts = null)
        {
            this.token = (token ?? "").Trim();
            if (this.token == "" && !IPAddress.IsLoopback(address.Address))
                throw new ArgumentException($"On {address} anyone on the network could show a spider; set the study's token.");
            if (valueCounts != null && valueCounts.Length != attributes.Length)
                throw new ArgumentException($"There are {attributes.Length} attributes and {valueCounts.Length} value counts; give one for each.");
            this.valueCounts = valueCounts == null ? null : attributes.ToDictionary(name => name, name => valueCounts[Array.IndexOf(attributes, name)]);
            string offer = valueCounts == null ? List(attributes) : Counts(this.valueCounts);

            hello = $"{{\"type\":\"hello\",\"version\":{Version},\"scenes\":{List(scenes)},\"attributes\":{offer}}}";
            listener = new TcpListener(address);
            listener.Start();
        }

        /// <summary>Call once a frame, from the render loop: pings and acknowledgements come from here alone.</summary>
        public void Update()
        {
            // These shows were applied in the frame before, which has been drawn by now.
            unacknowledged.ForEach(show => Tell("{\"type\":\"shown\",\"seq\":" + show.Seq + "}"));
            unacknowledged.Clear();
            ServeConsole();
            ServeCallers();
            if (clock.ElapsedMilliseconds < pingDueMs)
                return;
            pingDueMs = (clock.ElapsedMilliseconds / PingMs + 1) * PingMs;
            Tell("{\"type\":\"ping\"}");
        }

        /// <summary>The participant has moved the slider. Never call this for one that is untouched.</summary>
        public void SetSuds(int value)
        {
            value = Math.Max(0, Math.Min(100, value));
            if (value != Panel.Suds)
                Rate(value);
        }

        /// <summary>The participant says that the rating still holds. Without one it does nothing, since 0 may be far from what they mean.</summary>
        public void Confirm()
        {
            if (Panel.Suds != null)
                Rate(Panel.Suds.Value);
        }

        /// <summary>The participant's own stop. Presses that come before the console has answered one are the same stop.</summary>
        public void Stop()
        {
            if (stopped)
                return;
            if (console == null && !underWay)
            {
                Note("the participant pressed stop: there is no session to tell");
                return;
            }
            stopped = true;
            stopId++;
            TellStop();
            Panel.PractisedStop = Panel.Reason == "preflight";
            if (underWay || Panel.Reason == "")
                Panel.Reason = "stop";
            // The calm frame that comes next stands for any relax that waits, but for no spider.
            unacknowledged.RemoveAll(show => show.Exposing);
            GoCalm();
        }

        public void Dispose()
        {
            listener.Stop();
            callers.ForEach(caller => caller.HangUp(null));
            callers.Clear();
            Drop("the VR app is closing");
        }

        void Rate(int value)
        {
            if (!Picture.Slider)
                return;
            Panel.Suds = value;
            Panel.Asking = false;
            Panel.PractisedRating = Panel.Reason == "preflight";
            sudsSent++;
            Tell("{\"type\":\"suds\",\"value\":" + value + "}");
            PanelChanged?.Invoke(Panel);
        }

        void TellStop()
        {
            receiptOwed = givesReceipts;
            Tell("{\"type\":\"stop\"" + (givesReceipts ? ",\"id\":" + stopId : "") + "}");
        }

        void ServeConsole()
        {
            // Before reading: after a stall of our own, the shows that wait for us are stale.
            if (console != null && clock.ElapsedMilliseconds - console.HeardMs >= SilenceMs)
                Drop("the VR app heard nothing from the console for 2 s");
            if (Outage != null)
                Drop(Outage);
            for (int i = 0; i < LinesPerFrame && console != null && console.Receive(out XElement message); i++)
            {
                console.HeardMs = clock.ElapsedMilliseconds;
                switch (Text(message, "type"))
                {
                    case "show": Obey(message); break;
                    case "receipt": TakeReceipt(message); break;
                    case "rating": TakeRating(message); break;
                    case "ask": TakeAsk(); break;
                }
            }
            if (console?.Fault != null)
                Drop(console.Fault);
        }

        void Obey(XElement show)
        {
            string scene = Text(show, "scene");
            long? seq = Integer(show.Element("seq"));
            var spider = ReadSpider(show.Element("spider"));

            Panel.DryRun = Text(show, "dry_run") == "true";
            if (scene == "relax")
            {
                relaxOwed = false;
                // A relax that crossed the stop on the wire is no answer to it.
                stopped = receiptOwed;
                Panel.Reason = Text(show, "reason");
                underWay = ReasonsUnderWay.Contains(Panel.Reason);
                Present(new Picture { Slider = Text(show, "suds") == "true" });
                // Only now: if the scene's own code threw, the spider may still be there.
                unacknowledged.Add((seq ?? 0, false));
            }
            else if (relaxOwed || stopped)
                return;
            else if (scene == "" || seq == null || spider == null)
                Drop("a show needs a seq, a scene and, unless it is relax, a spider");
            else if (!spider.All(CanShow))
                Drop("this VR app does not have that attribute or value");
            else
            {
                Panel.Reason = "";
                underWay = true;
                Present(new Picture { Scene = scene, Spider = spider, Slider = true });
                unacknowledged.Add((seq.Value, true));
            }
        }

        bool CanShow(KeyValuePair<string, int> attribute) =>
            valueCounts == null || (valueCounts.TryGetValue(attribute.Key, out int count) && attribute.Value < count);

        void TakeReceipt(XElement receipt)
        {
            if (Integer(receipt.Element("id")) != stopId)
                return;
            receiptOwed = false;
            stopped &= relaxOwed;
        }

        // One that was sent before our last suds was read is out of date, and another will follow.
        void TakeRating(XElement rating)
        {
            long? value = Integer(rating.Element("value"));
            int? suds = value >= 0 && value <= 100 ? (int?)value : null;

            tellsRating = true;
            if (Integer(rating.Element("after")) != sudsSent)
                return;
            Panel.Asking &= Text(rating, "answered") != "true";
            Panel.Suds = suds;
            PanelChanged?.Invoke(Panel);
        }

        void TakeAsk()
        {
            Panel.Asking = Picture.Slider;
            PanelChanged?.Invoke(Panel);
            if (Panel.Asking)
                Invited?.Invoke();
        }

        void ServeCallers()
        {
            try
            {
                for (int i = 0; i < MaxCallers && listener.Pending(); i++)
                    callers.Add(new Peer(listener.AcceptSocket()) { HeardMs = clock.ElapsedMilliseconds });
            }
            catch (SocketException)
            {
                // That caller gave up before we answered.
            }
            foreach (Peer caller in callers.ToArray())
                ServeCaller(caller);
            while (callers.Count > MaxCallers)
                Refuse(callers[0], "too many callers");
        }

        void ServeCaller(Peer caller)
        {
            for (int i = 0; i < LinesPerFrame && caller.Receive(out XElement message); i++)
            {
                if (message != null && Text(message, "type") != "hello")
                    continue;
                string refusal = ReasonToRefuse(message);

                if (refusal == null)
                    Admit(caller, message);
                else
                    Refuse(caller, refusal);
                return;
            }
            if (caller.Fault != null || clock.ElapsedMilliseconds - caller.HeardMs >= SilenceMs)
                Refuse(caller, "no hello came within 2 s");
        }

        string ReasonToRefuse(XElement greeting)
        {
            // No second chance, or any web page could POST a hello after the HTTP headers.
            if (greeting == null)
                return "this is a spiderlab VR app; begin with a hello in JSON";
            if (Integer(greeting.Element("version")) != Version)
                return $"this VR app speaks version {Version} of the link";
            if (token != "" && !IsToken(Text(greeting, "token")))
                return "wrong token; give the VR app the study's token";
            return console != null ? "another console is connected to this VR app" : Outage;
        }

        // Takes the same time wherever the first difference lies.
        bool IsToken(string offered) =>
            offered.Length == token.Length && token.Zip(offered, (a, b) => a ^ b).Sum() == 0;

        void Admit(Peer caller, XElement greeting)
        {
            callers.Remove(caller);
            console = caller;
            console.HeardMs = clock.ElapsedMilliseconds;
            relaxOwed = true;
            givesReceipts = Text(greeting, "receipts") == "true";
            Tell(hello);
            if (stopped)
                TellStop();
            Note("a console has connected");
        }

        void Refuse(Peer caller, string reason)
        {
            callers.Remove(caller);
            caller.HangUp(reason);
            Note("refused a console: " + reason);
        }

        void Drop(string reason)
        {
            if (console == null)
                return;
            console.HangUp(reason);
            console = null;
            unacknowledged.Clear();
            sudsSent = 0;
            tellsRating = false;
            // The end stays up when its console has gone.
            if (Panel.Reason != "end")
            {
                Panel.Reason = "";
                Panel.DryRun = false;
            }
            GoCalm();
            Note("the link is lost: " + reason);
        }

        void GoCalm()
        {
            relaxOwed = true;
            Present(new Picture());
        }

        void Present(Picture picture)
        {
            Picture = picture;
            Panel.Linked = console != null;
            Panel.Asking &= picture.Slider;
            if (!picture.Slider && !tellsRating)
                Panel.Suds = null;
            if (Panel.Reason != "preflight")
                Panel.PractisedRating = Panel.PractisedStop = false;
            Changed?.Invoke(picture);
            PanelChanged?.Invoke(Panel);
        }

        void Tell(string line) => console?.Send(line);

        // A console redials several times a second, and one refusal is news enough.
        void Note(string text)
        {
            if (text != lastNote)
                Noted?.Invoke(lastNote = text);
        }

        static string Text(XElement message, string key) => message?.Element(key)?.Value ?? "";

        static long? Integer(XElement value)
        {
            if ((string)value?.Attribute("type") == "number" && long.TryParse(value.Value, out long number))
                return number;
            return null;
        }

        static Dictionary<string, int> ReadSpider(XElement spider)
        {
            if ((string)spider?.Attribute("type") != "object")
                return null;
            var values = new Dictionary<string, int>();

            foreach (XElement attribute in spider.Elements())
            {
                long value = Integer(attribute) ?? -1;

                if (value < 0 || value > byte.MaxValue)
                    return null;
                values[attribute.Name.LocalName] = (int)value;
            }
            return values;
        }

        static string List(string[] names) => "[" + string.Join(",", names.Select(Quote)) + "]";

        static string Counts(Dictionary<string, int> counts) =>
            "{" + string.Join(",", counts.Select(count => Quote(count.Key) + ":" + count.Value)) + "}";

        static string Quote(string text) => "\"" + string.Concat(text.Select(Escape)) + "\"";

        static string Escape(char c) => c < ' ' || c == '"' || c == '\\' ? "\\u" + ((int)c).ToString("x4") : c.ToString();

        /// <summary>JSON objects, one a line, over a socket that is never waited for.</summary>
        sealed class Peer
        {
            const int LineLimit = 64 * 1024;
            static readonly XmlDictionaryReaderQuotas Quotas =
                new XmlDictionaryReaderQuotas { MaxDepth = 64, MaxStringContentLength = LineLimit };

            public long HeardMs;
            /// <summary>Why it is of no more use, or null.</summary>
            public string Fault;

            readonly Socket socket;
            readonly byte[] buffer = new byte[LineLimit + 1];
            int filled;

            public Peer(Socket socket)
            {
                this.socket = socket;
                socket.Blocking = false;
                socket.NoDelay = true;
            }

            /// <summary>True for a whole line. The message is null if that was no JSON object.</summary>
            public bool Receive(out XElement message)
            {
                int end;

                message = null;
                while ((end = Array.IndexOf(buffer, (byte)'\n', 0, filled)) < 0)
                    if (!Fill())
                        return false;
                message = Parse(end);
                filled -= end + 1;
                Buffer.BlockCopy(buffer, end + 1, buffer, 0, filled);
                return true;
            }

            public void Send(string line)
            {
                byte[] bytes = Encoding.UTF8.GetBytes(line + "\n");

                if (socket.Send(bytes, 0, bytes.Length, SocketFlags.None, out SocketError error) != bytes.Length)
                    Fault = $"the console no longer reads ({error})";
            }

            public void HangUp(string reason)
            {
                if (reason != null)
                    Send("{\"type\":\"error\",\"reason\":" + Quote(reason) + "}");
                socket.Close();
            }

            bool Fill()
            {
                if (filled == buffer.Length)
                {
                    Fault = "a line was longer than 64 KiB";
                    return false;
                }
                int got = socket.Receive(buffer, filled, buffer.Length - filled, SocketFlags.None, out SocketError error);

                if (got <= 0 && error != SocketError.WouldBlock)
                    Fault = "the console hung up";
                filled += Math.Max(got, 0);
                return got > 0;
            }

            // The JSON reader of .NET Standard presents its input as XML.
            XElement Parse(int length)
            {
                try
                {
                    using (var reader = JsonReaderWriterFactory.CreateJsonReader(buffer, 0, length, Quotas))
                    {
                        XElement message = XElement.Load(reader);

                        return (string)message.Attribute("type") == "object" ? message : null;
                    }
                }
                catch (SystemException)
                {
                    return null;
                }
            }
        }
    }
}
