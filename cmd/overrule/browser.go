package main

import "github.com/overrule/overrule/internal/recorder/browser/chromium"

func init() { plugs.Chromium = chromium.Launch }
