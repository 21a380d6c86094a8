// Put this on one object that stays active, and wire its events in the Inspector.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using UnityEngine;
using UnityEngine.Events;

namespace Spiderlab
{
    /// <summary>What the participant reads. Translate it in the Inspector.</summary>
    [Serializable]
    public sealed class Words
    {
        public string teachRating = "Move the slider whenever your anxiety changes: 0 is calm, 100 is the worst you can imagine.";
        public string teachStill = "Sit still, and keep the hand with the sensor at rest.";
        public string teachStop = "You can stop at any time. The spider goes at once.";
        public string practiceRating = "Try it: move the slider.";
        public string practiceStop = "Try it: press stop.";
        public string practiceDone = "The slider and the stop work. We will begin shortly.";
        public string notRated = "not rated yet";
        public string question = "How anxious are you right now?";
        public string ask = "Please rate your anxiety now. If it is the same, confirm it.";
        public string rest = "Rest. Sit still and breathe as usual.";
        public string pause = "Paused. Nothing will appear until the researcher goes on.";
        public string stop = "Stopped. The spider is gone. Tell the researcher how you feel.";
        public string forms = "Time for a few questions. The researcher will help you.";
        public string end = "That was the end. There are no more spiders. Thank you.";
        public string waiting = "Waiting for the console. Nothing will appear until the researcher is ready.";
        public string dryRun = "DRY RUN";
        public string noFocus = "Your buttons do not reach this scene, so the stop is off. Tell the researcher.";

        public string Message(Panel panel)
        {
            if (panel.Asking)
                return panel.Suds == null ? question : ask;
            switch (panel.Reason)
            {
                case "preflight": return string.Join("\n", teachRating, teachStill, teachStop, Practice(panel));
                case "rest": return rest;
                case "pause": return pause;
                case "stop": return stop;
                case "forms": return forms;
                case "end": return end;
                default: return panel.Linked ? "" : waiting;
            }
        }

        string Practice(Panel panel) =>
            !panel.PractisedRating ? practiceRating : !panel.PractisedStop ? practiceStop : practiceDone;
    }

    public sealed class SpiderHost : MonoBehaviour
    {
        [Serializable] public sealed class SceneEvent : UnityEvent<string> { }
        [Serializable] public sealed class SpiderEvent : UnityEvent<IReadOnlyDictionary<string, int>> { }
        [Serializable] public sealed class SliderEvent : UnityEvent<bool> { }
        [Serializable] public sealed class KnobEvent : UnityEvent<float> { }
        [Serializable] public sealed class TextEvent : UnityEvent<string> { }

        [Tooltip("0.0.0.0 admits a console on another computer, and needs the token")]
        public string address = "127.0.0.1";
        public int port = 7486;
        [Tooltip("From the study's settings")]
        public string token = "";
        public string[] scenes = { "relax", "spider" };
        public string[] attributes = { "locomotion", "movement", "closeness", "largeness", "hairiness", "color" };
        [Tooltip("How many values the scene has for each of those attributes")]
        public int[] valueCounts = { 3, 3, 3, 3, 2, 3 };
        public Words words = new Words();

        [Tooltip("The scene's name. Switch in this frame; going to relax is a cut")]
        public SceneEvent onScene = new SceneEvent();
        [Tooltip("Every attribute's value, just after onScene")]
        public SpiderEvent onSpider = new SpiderEvent();
        [Tooltip("Whether the SUDs slider must be on screen")]
        public SliderEvent onSlider = new SliderEvent();
        [Tooltip("Where the knob belongs: the rating that is being recorded, or 0 without one")]
        public KnobEvent onKnob = new KnobEvent();
        [Tooltip("Whether there is a rating. Without one, draw the knob hollow")]
        public SliderEvent onRated = new SliderEvent();
        [Tooltip("The slider's label: the rating, or that there is none yet")]
        public TextEvent onRatingText = new TextEvent();
        [Tooltip("The lesson, the invitation to rate, or why the scene is calm. May be empty")]
        public TextEvent onMessage = new TextEvent();
        [Tooltip("An invitation to rate has come. Pulse the slider and the controller once, softly")]
        public UnityEvent onInvite = new UnityEvent();
        [Tooltip("That this is a dry run, or that the input focus is lost. Mostly empty")]
        public TextEvent onNotice = new TextEvent();

        SpiderLink link;
        bool focused = true;
        // A Slider reports the moves that our events make too, and those are no ratings.
        bool showing;

        /// <summary>For a Slider's On Value Changed, from 0 to 100.</summary>
        public void SetSuds(float value)
        {
            if (!showing)
                link?.SetSuds(Mathf.RoundToInt(value));
        }

        /// <summary>For the button that gives the same rating again.</summary>
        public void Confirm() => link?.Confirm();

        /// <summary>For the participant's stop button, once for each press.</summary>
        public void Stop() => link?.Stop();

        /// <summary>Pass false while the headset is off or its menu is up: the session then pauses.</summary>
        public void SetVisible(bool visible)
        {
            if (link != null)
                link.Outage = visible ? null : "the participant cannot see the scene";
        }

        void OnEnable()
        {
            Application.runInBackground = true;
            Show(new Picture());
            ShowPanel(new Panel());
            try
            {
                link = new SpiderLink(new IPEndPoint(IPAddress.Parse(address), port), token, scenes, attributes, valueCounts);
            }
            catch (SocketException error)
            {
                Debug.LogError($"spiderlab: cannot listen on {address}:{port}: {error.Message}. " + (error.SocketErrorCode == SocketError.AddressAlreadyInUse
                    ? "Close the other VR app, or choose another port."
                    : "Check the address. On a Quest, set Internet Access to Require, and turn off Force Remove Internet Permission in OpenXR's Meta Quest Support."));
                return;
            }
            link.Changed += Show;
            link.PanelChanged += ShowPanel;
            link.Invited += onInvite.Invoke;
            link.Noted += text => Debug.Log("spiderlab: " + text);
        }

        void Update() => link?.Update();

        void OnApplicationFocus(bool hasFocus)
        {
            focused = hasFocus;
            ShowPanel(link?.Panel ?? new Panel());
        }

        void OnDisable()
        {
            link?.Dispose();
            link = null;
        }

        void Show(Picture picture)
        {
            onScene.Invoke(picture.Scene);
            if (picture.Spider != null)
                onSpider.Invoke(picture.Spider);
            Quietly(() => onSlider.Invoke(picture.Slider));
        }

        void ShowPanel(Panel panel)
        {
            string[] notices = { panel.DryRun ? words.dryRun : null, focused ? null : words.noFocus };

            Quietly(() => onKnob.Invoke(panel.Suds ?? 0));
            onRated.Invoke(panel.Suds != null);
            onRatingText.Invoke(panel.Suds?.ToString() ?? words.notRated);
            onMessage.Invoke(words.Message(panel));
            onNotice.Invoke(string.Join("\n", notices.Where(notice => notice != null)));
        }

        void Quietly(Action show)
        {
            showing = true;
            try
            {
                show();
            }
            finally
            {
                showing = false;
            }
        }
    }
}
