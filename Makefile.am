AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes \
	-Wstrict-prototypes -Wwrite-strings -Wvla -Wno-missing-field-initializers $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

## The program

bin_PROGRAMS = spiderlab
noinst_LIBRARIES = libui.a libspiderlab.a
spiderlab_LDADD = libui.a libspiderlab.a $(DEPS_LIBS) -lm

libspiderlab_a_SOURCES = \
	agents/agent.c agents/agent.h agents/bayes.c agents/belief.c agents/belief.h agents/felt.c \
	agents/impression.c agents/impression.h agents/kinds.h agents/ladder.c agents/model.c \
	agents/model.h agents/moves.c agents/moves.h agents/plan.c agents/plan.h agents/qtable.c \
	agents/qtable.h agents/ratings.c agents/ratings.h agents/rl.c agents/simple.c \
	agents/titrate.c \
	hw/amplifier.c hw/bridge.c hw/clock_fit.c hw/clock_fit.h hw/connection.c hw/connection.h \
	hw/driver.h hw/ecg_check.c hw/ecg_check.h hw/file_source.c hw/port_list.c hw/port_list.h \
	hw/sensor.c hw/sensor.h \
	hw/serial.c hw/shared_source.c hw/sim_source.c hw/simulated_heart.c hw/simulated_heart.h \
	hw/sources.c hw/sources.h hw/spec.c hw/spec.h hw/spec_settings.c hw/spec_settings.h \
	hw/trigger.c hw/trigger.h hw/worker.c hw/worker.h \
	hw/drivers/bitalino.c hw/drivers/bitalino.h hw/drivers/framer.c hw/drivers/framer.h \
	hw/drivers/shimmer.c hw/drivers/shimmer.h hw/drivers/text.c \
	hw/emulator/bitalino_device.c hw/emulator/device.c hw/emulator/device.h \
	hw/emulator/electrodes.c hw/emulator/electrodes.h hw/emulator/emulator.c \
	hw/emulator/emulator.h hw/emulator/faults.c hw/emulator/faults.h hw/emulator/outlet.c \
	hw/emulator/outlet.h hw/emulator/shimmer_device.c \
	hw/lsl/choice.c hw/lsl/choice.h hw/lsl/inlet.c hw/lsl/inlet.h hw/lsl/library.c \
	hw/lsl/library.h hw/lsl/outlets.c hw/lsl/outlets.h hw/lsl/source.c hw/lsl/streams.c \
	hw/lsl/streams.h \
	src/base/canvas.c src/base/canvas.h src/base/channel.c src/base/channel.h src/base/child.c \
	src/base/child.h src/base/clock.h src/base/database.c src/base/database.h \
	src/base/decimal.c src/base/decimal.h src/base/error.c src/base/error.h src/base/files.c \
	src/base/files.h src/base/intervals.c src/base/intervals.h src/base/linear_models.c \
	src/base/linear_models.h src/base/memory.c src/base/memory.h src/base/net.c src/base/net.h \
	src/base/numbers.h src/base/progress.h src/base/rng.c src/base/rng.h src/base/settings.c \
	src/base/settings.h src/base/settings_syntax.c src/base/settings_syntax.h \
	src/base/statistics.c src/base/statistics.h src/base/table_reader.c \
	src/base/table_reader.h src/base/table_splitter.c src/base/table_splitter.h \
	src/base/table_writer.c src/base/table_writer.h src/base/test_parts.h src/base/text.c \
	src/base/text.h \
	src/engine/broadcast.c src/engine/broadcast.h src/engine/carry_over.c src/engine/client.c \
	src/engine/client.h src/engine/computer_checks.c src/engine/computer_checks.h \
	src/engine/control.c src/engine/control.h src/engine/devices.c src/engine/effects.c \
	src/engine/engine.c src/engine/engine.h src/engine/headless.c src/engine/heart.c \
	src/engine/loop.c src/engine/probe.c src/engine/probe.h src/engine/programs.c \
	src/engine/programs.h src/engine/server.c src/engine/server.h src/engine/setup.c \
	src/engine/simulated_trial.c src/engine/simulated_trial.h src/engine/state.h \
	src/engine/visit.c src/engine/visit.h \
	src/engine/simulation/belief_search.c src/engine/simulation/cohort.c \
	src/engine/simulation/cohort.h src/engine/simulation/command_model.c \
	src/engine/simulation/course.h src/engine/simulation/jitter.h \
	src/engine/simulation/oracle.c src/engine/simulation/oracle.h \
	src/engine/simulation/participant.c src/engine/simulation/participant.h \
	src/engine/simulation/participant_model.h src/engine/simulation/play.c \
	src/engine/simulation/play.h src/engine/simulation/profile_model.c \
	src/engine/simulation/score.c src/engine/simulation/score.h src/engine/simulation/search.c \
	src/engine/simulation/search.h src/engine/simulation/searchers.c \
	src/engine/simulation/searchers.h src/engine/simulation/slider.c \
	src/engine/simulation/slider.h src/engine/simulation/traits.c \
	src/engine/simulation/traits.h src/engine/simulation/trial.c src/engine/simulation/trial.h \
	src/engine/simulation/whole_trial.c \
	src/forms/answer_cell.c src/forms/answer_cell.h src/forms/answer_sheet.c \
	src/forms/answer_sheet.h src/forms/answer_table.c src/forms/answer_table.h \
	src/forms/answers.c src/forms/answers.h src/forms/answers_schema.h src/forms/catalogue.c \
	src/forms/columns.h src/forms/doubt.c src/forms/doubt.h src/forms/headings.c \
	src/forms/id_column.c src/forms/instrument.c src/forms/instrument.h \
	src/forms/item_columns.c src/forms/labels.c src/forms/labels.h src/forms/primary_score.c \
	src/forms/primary_score.h src/forms/score.c src/forms/score.h src/forms/sheet.c \
	src/forms/sheet.h src/forms/wording.c src/forms/wording.h src/forms/wording_lines.c \
	src/forms/wording_lines.h src/forms/item_lines.c src/forms/item_lines.h \
	src/forms/label_row.c src/forms/label_row.h src/forms/broken_word.c src/forms/broken_word.h \
	src/forms/text_lines.c src/forms/text_lines.h \
	src/forms/wording_print.c src/forms/words.c src/forms/words.h \
	src/power/plan.c src/power/plan.h src/power/power_curve.c src/power/power_curve.h \
	src/power/sample_size.c src/power/sample_size.h src/power/simulated_study.c \
	src/power/simulated_study.h \
	src/protocol/agent_list.h src/protocol/cautions.c src/protocol/design.c \
	src/protocol/design.h src/protocol/figures.c src/protocol/figures.h src/protocol/order.c \
	src/protocol/phases.c src/protocol/protocol.c src/protocol/protocol.h \
	src/protocol/schema.c src/protocol/schema.h src/protocol/spider.c src/protocol/spider.h \
	src/protocol/stimulus.c src/protocol/visits.c \
	src/results/analysis/analysis.c src/results/analysis/analysis.h \
	src/results/analysis/clusters.c src/results/analysis/comparison.c \
	src/results/analysis/comparison.h src/results/analysis/dataset.c \
	src/results/analysis/dataset.h src/results/analysis/findings.c \
	src/results/analysis/findings.h src/results/analysis/flow.c \
	src/results/analysis/form_findings.c src/results/analysis/kmeans.c \
	src/results/analysis/kmeans.h src/results/analysis/labels.c src/results/analysis/notes.c \
	src/results/analysis/phase_findings.c src/results/analysis/primary.c \
	src/results/analysis/primary.h src/results/analysis/primary_findings.c \
	src/results/analysis/read_study.c src/results/analysis/read_tables.c \
	src/results/analysis/reduce_forms.c src/results/analysis/reduce_phases.c \
	src/results/analysis/reduce_signals.c src/results/analysis/safety_findings.c \
	src/results/analysis/signal_findings.c src/results/analysis/source.h \
	src/results/analysis/summary.c src/results/analysis/trial_findings.c \
	src/results/analysis/variable.c src/results/analysis/variable.h \
	src/results/analysis/visits.c \
	src/results/export/bids.c src/results/export/columns.c src/results/export/csv.c \
	src/results/export/csv.h src/results/export/csv_people.c src/results/export/draft.c \
	src/results/export/draft.h src/results/export/export.c src/results/export/export.h \
	src/results/export/job.h src/results/export/output.c src/results/export/output.h \
	src/results/export/phenotype.c src/results/export/physio.c \
	src/results/report/cluster_plots.c src/results/report/comparisons.c \
	src/results/report/courses.c src/results/report/flow.c src/results/report/layouts.c \
	src/results/report/layouts.h src/results/report/markup.c src/results/report/markup.h \
	src/results/report/methods.c src/results/report/methods.h \
	src/results/report/methods_agents.c src/results/report/methods_forms.c \
	src/results/report/outcome_plots.c src/results/report/page.c src/results/report/page.h \
	src/results/report/participants.c src/results/report/plot.c src/results/report/plot.h \
	src/results/report/references.c src/results/report/report.c src/results/report/report.h \
	src/results/report/session_plots.c src/results/report/sheets.c src/results/report/sheets.h \
	src/results/report/terms.c src/results/report/terms.h \
	src/session/event.c src/session/event.h \
	src/session/event_words.c src/session/event_words.h \
	src/session/glossary.c src/session/glossary.h \
	src/session/guard.c src/session/markers.c src/session/markers.h src/session/mask.c \
	src/session/mask.h src/session/preflight.c src/session/ratings.c src/session/reach.c \
	src/session/requests.c src/session/restraint.c src/session/scale.c src/session/session.c \
	src/session/session.h src/session/shows.c src/session/state.h src/session/status.c \
	src/session/status.h src/session/steps.c src/session/tally.h src/session/timeline.c \
	src/session/view.c src/session/view.h \
	src/signal/artefact.c src/signal/artefact.h src/signal/binner.c src/signal/binner.h \
	src/signal/body.h src/signal/contact.c src/signal/contact.h src/signal/eda.c \
	src/signal/eda.h src/signal/eda_output.c src/signal/eda_output.h src/signal/median.c \
	src/signal/median.h src/signal/plot.c src/signal/plot.h src/signal/rules.c \
	src/signal/rules.h src/signal/sample.c src/signal/sample.h src/signal/scr.c \
	src/signal/scr.h src/signal/trace.c src/signal/trace.h src/signal/tracker.c \
	src/signal/tracker.h \
	src/signal/heart/beat.h src/signal/heart/detector.c src/signal/heart/detector.h \
	src/signal/heart/file.c src/signal/heart/file.h src/signal/heart/file_output.c \
	src/signal/heart/shapes.c src/signal/heart/shapes.h src/signal/heart/tracker.c \
	src/signal/heart/tracker.h src/signal/heart/variability.c src/signal/heart/variability.h \
	src/signal/heart/waves.c src/signal/heart/waves.h \
	src/signal/import/cardiac.c src/signal/import/cardiac.h src/signal/import/choice.c \
	src/signal/import/choice.h src/signal/import/conductance.c src/signal/import/conductance.h \
	src/signal/import/conversion.c src/signal/import/conversion.h src/signal/import/head.c \
	src/signal/import/head.h src/signal/import/heading.c src/signal/import/import.c \
	src/signal/import/import.h src/signal/import/layout.c src/signal/import/layout.h \
	src/signal/import/listing.c src/signal/import/names.c src/signal/import/names.h \
	src/signal/import/rows.c src/signal/import/rows.h src/signal/import/stamps.c \
	src/signal/import/stamps.h src/signal/import/survey.c src/signal/import/survey.h \
	src/signal/import/timeline.c src/signal/import/timeline.h src/signal/import/vendors.c \
	src/signal/import/vendors.h \
	src/study/adverse_events.c src/study/adverse_events.h src/study/attempts.c \
	src/study/attempts.h src/study/attendance.c src/study/attendance.h src/study/blinding.c \
	src/study/blinding.h src/study/calendar.c src/study/calendar.h src/study/changes.c \
	src/study/changes.h src/study/copies.c src/study/copies.h src/study/create.c \
	src/study/digest.c src/study/digest.h src/study/exports.c src/study/exports.h \
	src/study/form_rows.c src/study/form_rows.h src/study/forms_visit.c \
	src/study/forms_visit.h src/study/id_search.c src/study/id_search.h src/study/inventory.c \
	src/study/inventory.h src/study/ledger.c src/study/ledger.h src/study/orders.c \
	src/study/orders.h src/study/overview.c src/study/overview.h src/study/overview_json.c \
	src/study/overview_notices.c src/study/overview_parts.h src/study/overview_visits.c \
	src/study/participants.c src/study/participants.h src/study/path.c src/study/path.h \
	src/study/quality.c src/study/quality.h src/study/recorded_session.c \
	src/study/recorded_session.h src/study/remark.c src/study/remark.h src/study/repair.c \
	src/study/repair.h src/study/roster.c src/study/roster.h src/study/screening.c \
	src/study/screening.h src/study/session_forms.c src/study/session_forms.h \
	src/study/sharing.c src/study/sharing.h src/study/simulated_answers.c \
	src/study/simulated_answers.h src/study/study.c src/study/study.h src/study/visit_plan.c \
	src/study/visit_plan.h src/study/wellbeing.c src/study/wellbeing.h src/study/withdraw.c \
	src/study/withdraw.h \
	src/study/record/fields.c src/study/record/fields.h src/study/record/format.c \
	src/study/record/format.h src/study/record/migration.c src/study/record/player.c \
	src/study/record/player.h src/study/record/recorder.c src/study/record/recorder.h \
	src/study/record/recording.c src/study/record/recording.h src/study/record/store.c \
	src/study/record/store.h src/study/record/tables.c src/study/record/verify.c \
	src/study/record/verify.h \
	src/vr/checkup.c src/vr/checkup.h src/vr/host.c src/vr/host.h src/vr/link.c src/vr/link.h \
	src/vr/lobby.c src/vr/lobby.h src/vr/wire.c src/vr/wire.h src/vr/words.c src/vr/words.h

libui_a_SOURCES = \
	ui/chart.c ui/chart.h ui/console.c ui/console.h ui/dialog.c ui/dialog.h ui/draw.c \
	ui/draw.h ui/editor.c ui/editor.h ui/help.c ui/help.h ui/host.c ui/host.h ui/keyboard.c \
	ui/keyboard.h ui/keys.c ui/keys.h ui/monitor.c ui/monitor.h ui/names.c ui/names.h ui/rect.h ui/stimulus.c \
	ui/stimulus.h ui/stop_key.c ui/stop_key.h ui/summary.c ui/summary.h ui/terminal.c \
	ui/terminal.h ui/visit.c ui/visit.h ui/widgets.c ui/widgets.h \
	ui/forms/drawing.c ui/forms/filling.c ui/forms/filling.h ui/forms/forms.c ui/forms/forms.h \
	ui/forms/screening.h ui/forms/text_box.c ui/forms/text_box.h \
	ui/forms/wording_dialogue.c ui/forms/wording_dialogue.h ui/forms/wording_screen.c \
	ui/home/actions.h ui/home/devices.c ui/home/export.c ui/home/home.c ui/home/home.h \
	ui/home/import.c ui/home/participants.c ui/home/sessions.c ui/home/view.c ui/home/visits.c \
	ui/home/welcome.c ui/home/wording.c \
	ui/live/alerts.c ui/live/bindings.c ui/live/bindings.h ui/live/charts.c ui/live/controls.c \
	ui/live/controls.h ui/live/cue_forms.c ui/live/cue_forms.h ui/live/dashboard.c \
	ui/live/dashboard.h ui/live/decisions.c ui/live/gauges.c ui/live/halt.c \
	ui/live/hand_over.c ui/live/header.c ui/live/health.c ui/live/log.c ui/live/panels.h \
	ui/live/preflight.c ui/live/preview.c ui/live/preview.h ui/live/replay.c \
	ui/live/stimulus_panel.c ui/live/watching.c ui/live/watching.h

spiderlab_SOURCES = \
	ui/commands/absence.c ui/commands/analyze.c ui/commands/ask.c ui/commands/check.c \
	ui/commands/command.c ui/commands/command.h ui/commands/commands.h ui/commands/ctl.c \
	ui/commands/eda.c ui/commands/emulate.c ui/commands/export.c ui/commands/heart.c \
	ui/commands/home.c ui/commands/host.c ui/commands/hosting.c ui/commands/hosting.h \
	ui/commands/init.c ui/commands/main.c ui/commands/monitor.c ui/commands/ports.c \
	ui/commands/power.c ui/commands/power.h ui/commands/power_effect.c \
	ui/commands/power_simulate.c ui/commands/power_words.c ui/commands/progress_line.c \
	ui/commands/progress_line.h ui/commands/reading.c ui/commands/reading.h \
	ui/commands/repair.c ui/commands/replay.c ui/commands/report.c ui/commands/run.c \
	ui/commands/scene.c ui/commands/score.c ui/commands/screen.c ui/commands/simulate.c \
	ui/commands/simulate.h ui/commands/simulate_search.c ui/commands/simulate_session.c \
	ui/commands/simulate_study.c ui/commands/source_options.c ui/commands/source_options.h \
	ui/commands/spectator.c ui/commands/spectator.h ui/commands/status.c ui/commands/status.h \
	ui/commands/text_table.c ui/commands/text_table.h ui/commands/withdraw.c \
	ui/commands/wording.c

# A program of its own, so that no other command pays for loading libwebsockets and OpenSSL.
if WITH_SCENE
pkglibexec_PROGRAMS = spiderlab-scene
spiderlab_scene_SOURCES = \
	ui/commands/command.c ui/commands/scene_server.c \
	src/vr/scene/scene.c src/vr/scene/scene.h src/vr/scene/site.c src/vr/scene/site.h
spiderlab_scene_CPPFLAGS = $(AM_CPPFLAGS) $(WEBSOCKETS_CFLAGS)
spiderlab_scene_LDADD = $(spiderlab_LDADD) $(WEBSOCKETS_LIBS)
endif

# The prefix is compiled into these two.
src/base/files.$(OBJEXT): AM_CPPFLAGS += -DPKGDATADIR='"$(pkgdatadir)"'
ui/commands/scene.$(OBJEXT): AM_CPPFLAGS += -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
src/base/files.$(OBJEXT) ui/commands/scene.$(OBJEXT): Makefile

## Data and manuals

protocoldir = $(pkgdatadir)/protocols
dist_protocol_DATA = \
	protocols/compare.cfg protocols/felt.cfg protocols/heights.cfg protocols/paper.cfg \
	protocols/personal.cfg protocols/trial.cfg protocols/verification.cfg
instrumentdir = $(pkgdatadir)/instruments
dist_instrument_DATA = \
	share/instruments/adverse.cfg share/instruments/bat.cfg share/instruments/experience.cfg \
	share/instruments/fsq.cfg share/instruments/ipq.cfg share/instruments/pq.cfg \
	share/instruments/ssq.cfg share/instruments/stai20.cfg share/instruments/stai6.cfg
reportdir = $(pkgdatadir)/report
dist_report_DATA = share/report/report.css
wordsdir = $(pkgdatadir)/words
dist_words_DATA = share/words/participant.cfg
scenedir = $(pkgdatadir)/scene
dist_scene_DATA = \
	share/scene/ambience.js share/scene/anatomy.js share/scene/controllers.js \
	share/scene/controls.js share/scene/craft.js share/scene/display.js share/scene/gait.js \
	share/scene/index.html share/scene/lake.js share/scene/landscape.js share/scene/link.js \
	share/scene/main.js share/scene/panel.js share/scene/room.js share/scene/skin.js \
	share/scene/spider.js share/scene/start.js share/scene/style.css share/scene/tracing.js \
	share/scene/visor.js share/scene/words.js
unitydir = $(pkgdatadir)/unity
dist_unity_DATA = share/unity/SpiderHost.cs share/unity/SpiderLink.cs
exampledir = $(pkgdatadir)/examples
dist_example_DATA = \
	share/examples/agent.py share/examples/independent.py share/examples/participant.py \
	share/examples/unseen.py
bridgedir = $(pkgdatadir)/bridges
dist_bridge_SCRIPTS = share/bridges/biopac.py
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/completion/spiderlab
dist_man_MANS = share/man/spiderlab.1 share/man/spiderlab-instrument.5 \
	share/man/spiderlab-protocol.5 share/man/spiderlab-vr.7

# The uninstalled program finds its data in a folder of links beside it.
all-local:
	@$(MKDIR_P) data
	@ln -sfr -t data $(srcdir)/share/* $(srcdir)/protocols

clean-local:
	rm -rf data fuzz

EXTRA_DIST = \
	NEWS bootstrap docs \
	tests/bench/analysis.sh tests/bench/commands.sh tests/bench/console.sh \
	tests/bench/eda.sh tests/bench/heart.sh tests/bench/live.sh tests/bench/lsl_peer.py \
	tests/bench/null.sh tests/bench/power.sh tests/bench/score.sh tests/bench/screen.py \
	tests/bench/sensors.sh tests/bench/session.sh tests/bench/simulate.sh \
	tests/bench/stop.js tests/bench/stop.sh tests/bench/study.sh tests/bench/timing.sh \
	tests/fixtures tests/fuzz \
	tests/faults/faultshim.c \
	tests/hw/acqknowledge.py tests/hw/ptyshim.c \
	tests/report/inspect.js tests/signal/contact_loss.csv tests/support/measure.sh \
	tests/study/releases tests/study/make-release.sh \
	tests/vr/Editor.cs tests/vr/Player.cs tests/vr/headset.js tests/vr/layout.js \
	tests/vr/light.js tests/vr/spider.js

## Tests. Each program is the source file of its name, linked with the libraries and the support.

SUITES = \
	tests/agents/agents_test tests/agents/bayes_test tests/agents/carry_test \
	tests/agents/contract_test tests/agents/hearing_test tests/agents/ratings_test \
	tests/analysis/analyze_test tests/analysis/answer_test tests/analysis/design_test \
	tests/analysis/messy_test tests/analysis/models_test tests/analysis/phases_test \
	tests/analysis/stats_test tests/analysis/trial_test \
	tests/base/files_test tests/base/syntax_test tests/base/text_test \
	tests/eda/eda_test \
	tests/engine/afraid_test tests/engine/end_to_end_test tests/engine/headless_test \
	tests/engine/heart_test tests/engine/link_test tests/engine/programs_test \
	tests/export/export_test tests/export/trial_test \
	tests/faults/crash_test tests/faults/host_test tests/faults/machine_test \
	tests/faults/sensor_test tests/faults/ssh_test \
	tests/forms/exports_test tests/forms/home_import_test tests/forms/score_test \
	tests/forms/session_test tests/forms/staff_test tests/forms/wording_test \
	tests/heart/import_test tests/heart/tracker_test tests/heart/variability_test \
	tests/hw/biopac_test tests/hw/bitalino_test tests/hw/bootstrap_test \
	tests/hw/clock_fit_test tests/hw/commands_test tests/hw/drivers_test tests/hw/heart_test \
	tests/hw/sensor_test tests/hw/shimmer_test \
	tests/import/import_test tests/import/vendors_test \
	tests/lab/box_session_test tests/lab/choice_test tests/lab/outlets_test \
	tests/lab/source_test tests/lab/trigger_test \
	tests/power/curve_test tests/power/sample_test \
	tests/protocol/manual_test tests/protocol/protocol_test tests/protocol/visits_test \
	tests/record/recording_test \
	tests/report/looks_test tests/report/report_test tests/report/words_test \
	tests/session/guard_test tests/session/restraint_test tests/session/safety_test \
	tests/session/timeline_test \
	tests/signal/contact_test tests/signal/tracker_test \
	tests/sim/independent_test tests/sim/participant_test tests/sim/rehearsal_test \
	tests/sim/search_test tests/sim/session_test tests/sim/study_test \
	tests/study/arms_test tests/study/commands_test tests/study/home_test \
	tests/study/ledger_test tests/study/quality_test tests/study/release_test \
	tests/study/marks_test \
	tests/study/repair_test tests/study/sharing_test tests/study/summary_test \
	tests/study/trial_test tests/study/withdraw_test \
	tests/table/table_test \
	tests/ui/blinding_test tests/ui/help_test tests/ui/keys_test tests/ui/layout_test \
	tests/ui/masking_test tests/ui/operator_test tests/ui/ratings_test tests/ui/replay_test \
	tests/ui/terminal_test tests/ui/toolkit_test tests/ui/typing_test tests/ui/watching_test \
	tests/vr/checkup_test tests/vr/host_test tests/vr/participant_test
if WITH_SCENE
SUITES += tests/vr/scene_test tests/vr/scene_session_test
endif

REAL_SUITES = \
	tests/analysis/published_real \
	tests/eda/eda_real \
	tests/engine/recording_real \
	tests/heart/heart_real \
	tests/signal/contact_real \
	tests/sim/lifelike_real
BENCHMARKS = tests/bench/console tests/bench/stop tests/bench/timing

TESTS = $(SUITES)
check_PROGRAMS = $(SUITES) $(REAL_SUITES) $(BENCHMARKS)
check_LIBRARIES = libsupport.a
check_DATA = tests/faultshim.so tests/ptyshim.so tests/vr/Player.exe
CLEANFILES = $(check_DATA)
LDADD = libsupport.a $(spiderlab_LDADD) $(CHECK_LIBS)

libsupport_a_SOURCES = \
	tests/analysis/made.c tests/analysis/made.h \
	tests/heart/scoring.c tests/heart/scoring.h \
	tests/hw/pair.c tests/hw/pair.h \
	tests/import/example.c tests/import/example.h \
	tests/lab/box.c tests/lab/box.h tests/lab/network.c tests/lab/network.h \
	tests/report/studies.c tests/report/studies.h \
	tests/signal/verdicts.c tests/signal/verdicts.h \
	tests/study/folder.c tests/study/folder.h \
	tests/support/agents.c tests/support/agents.h tests/support/fake_host.c \
	tests/support/fake_host.h tests/support/forms.c tests/support/forms.h tests/support/lab.c \
	tests/support/lab.h tests/support/process.c tests/support/process.h tests/support/pty.c \
	tests/support/pty.h tests/support/rig.c tests/support/rig.h tests/support/suite.c \
	tests/support/suite.h tests/support/tmux.c tests/support/tmux.h \
	tests/ui/desk.c tests/ui/desk.h tests/ui/prose.c tests/ui/prose.h tests/ui/screen.c \
	tests/ui/screen.h \
	tests/vr/browser.c tests/vr/browser.h tests/vr/caller.c tests/vr/caller.h \
	tests/vr/invitation.c tests/vr/invitation.h tests/vr/page.c tests/vr/page.h

tests/support/suite.$(OBJEXT): AM_CPPFLAGS += -DBUILD_FOLDER='"$(abs_builddir)"' \
	-DSOURCE_FOLDER='"$(abs_srcdir)"'

tests/faultshim.so: tests/faults/faultshim.c
tests/ptyshim.so: tests/hw/ptyshim.c
tests/faultshim.so tests/ptyshim.so:
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) -D_GNU_SOURCE $(AM_CFLAGS) -shared -fPIC -o $@ $^

tests/vr/Player.exe: tests/vr/Player.cs share/unity/SpiderLink.cs
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		mcs -warnaserror -r:System.Runtime.Serialization -r:System.Xml.Linq -out:$@ $^

# Software rendering takes every core, so the browser's tests wait for the rest and for each other.
BROWSER_LOGS = tests/vr/scene_test.log tests/vr/scene_session_test.log
$(BROWSER_LOGS): $(filter-out $(BROWSER_LOGS),$(TESTS:=.log))
$(lastword $(BROWSER_LOGS)): $(firstword $(BROWSER_LOGS))

check-real: all $(REAL_SUITES)
	@if test -d "$(DATA)"; then \
		for suite in $(REAL_SUITES); do DATA="$(abspath $(DATA))" ./$$suite || exit; done; \
	else \
		echo "check-real: skipped; DATA=$(DATA) is not a folder of real recordings"; \
	fi

# Needs a build by clang with -fsanitize=fuzzer-no-link, as .ci/run makes.
FUZZ_SECONDS = 5
fuzz: all
	@for source in $(srcdir)/tests/fuzz/*.c; do \
		name=$$(basename $$source .c); echo "  FUZZ     $$name"; \
		$(MKDIR_P) fuzz/$$name; seeds=$(srcdir)/tests/fuzz/$$name; test -d $$seeds || seeds=; \
		$(COMPILE) -fsanitize=fuzzer -o fuzz/$$name.run $$source $(spiderlab_LDADD) $(LIBS) || exit; \
		SPIDERLAB_DATA=data LSAN_OPTIONS=suppressions=$(srcdir)/tests/fuzz/leaks.supp \
			fuzz/$$name.run -seed=1 -max_total_time=$(FUZZ_SECONDS) fuzz/$$name $$seeds \
			>fuzz/$$name.log 2>&1 || { tail -n 60 fuzz/$$name.log; exit 1; }; \
	done

# Each benchmark runs in an empty folder. BENCH=eda picks one.
BENCH = $(basename $(notdir $(wildcard $(srcdir)/tests/bench/*.sh)))
bench: all $(check_PROGRAMS) $(check_DATA)
	@for name in $(BENCH); do \
		echo "== $$name"; scratch=$$(mktemp -d); \
		(cd $$scratch && PATH="$(abs_builddir):$$PATH" $(abs_srcdir)/tests/bench/$$name.sh); \
		status=$$?; rm -rf $$scratch; test $$status = 0 || exit $$status; \
	done

.PHONY: bench check-real fuzz
