// Put this on one object that stays active, and wire its events in the Inspector.

using System;
using System.Collections.Generic;
using System.Net;
using UnityEngine;
using UnityEngine.Events;

namespace Spiderlab
{
    public sealed class SpiderHost : MonoBehaviour
    {
        [Serializable] public sealed class SceneEvent : UnityEvent<string> { }
        [Serializable] public sealed class SpiderEvent : UnityEvent<IReadOnlyDictionary<string, int>> { }
        [Serializable] public sealed class SliderEvent : UnityEvent<bool> { }

        [Tooltip("0.0.0.0 admits a console on another computer, and needs the token")]
        public string address = "127.0.0.1";
        public int port = 7486;
        [Tooltip("From the study's settings")]
        public string token = "";
        public string[] scenes = { "relax", "spider" };
        public string[] attributes = { "locomotion", "movement", "closeness", "largeness", "hairiness", "color" };

        [Tooltip("The scene's name. Switch in this frame; going to relax is a cut")]
        public SceneEvent onScene = new SceneEvent();
        [Tooltip("Every attribute's value, just after onScene")]
        public SpiderEvent onSpider = new SpiderEvent();
        [Tooltip("Whether the SUDs slider must be on screen")]
        public SliderEvent onSlider = new SliderEvent();

        SpiderLink link;

        /// <summary>For a Slider's On Value Changed, from 0 to 100.</summary>
        public void SetSuds(float value) => link?.SetSuds(Mathf.RoundToInt(value));

        /// <summary>For the participant's stop button.</summary>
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
            link = new SpiderLink(new IPEndPoint(IPAddress.Parse(address), port), token, scenes, attributes);
            link.Changed += Show;
            link.Noted += text => Debug.Log("spiderlab: " + text);
        }

        void Update() => link?.Update();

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
            onSlider.Invoke(picture.Slider);
        }
    }
}
