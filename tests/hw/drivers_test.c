/* The wire formats, with no I/O: published vectors, and one contract that every driver meets. */
#include "hw/driver.h"
#include "hw/drivers/bitalino.h"
#include "hw/emulator/device.h"
#include "src/base/rng.h"
#include "src/base/text.h"
#include "tests/support/suite.h"

#include <string.h>

#define STREAM_SAMPLES 60
#define STEP_NS (25 * MILLISECOND_NS)

struct bytes {
	size_t size;
	uint8_t at[2048];
};

/* A driver wired straight to an emulated device. */
struct pair {
	struct spec spec;
	void *state;
	struct driver_output out;
	struct device device;
	int64_t now_ns;
	char sent[512]; /* the commands, in hex */
};

static struct bytes from_hex(const char *hex)
{
	struct bytes bytes = { 0 };

	for (char *end; *hex; hex = end)
		bytes.at[bytes.size++] = (uint8_t)strtoul(hex, &end, 16);
	return bytes;
}

static void append_hex(char *text, size_t size, const uint8_t *bytes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		text_append(text, size, "%s%02X", *text ? " " : "", bytes[i]);
}

static const char *take_hex(struct device *device)
{
	char text[512] = "";

	append_hex(text, sizeof text, device->output.items, device->output.count);
	device->output.count = 0;
	return format("%s", text);
}

static const char *ask(struct device *device, const char *hex)
{
	struct bytes bytes = from_hex(hex);

	for (size_t i = 0; i < bytes.size; i++)
		device->kind->receive(device, bytes.at[i]);
	return take_hex(device);
}

static void feed(struct pair *pair, const void *bytes, size_t size)
{
	pair->spec.driver->decode(pair->state, &pair->spec, bytes, size, &pair->out);
}

static void feed_hex(struct pair *pair, const char *hex)
{
	struct bytes bytes = from_hex(hex);

	feed(pair, bytes.at, bytes.size);
}

static void flush(struct pair *pair)
{
	feed(pair, pair->device.output.items, pair->device.output.count);
	pair->device.output.count = 0;
}

static struct pair *pair_new(const char *spec, const char *device, int firmware)
{
	struct pair *pair = xcalloc(1, sizeof *pair);
	struct error err;

	assert_ok(spec_parse(&pair->spec, spec, &err));
	pair->state = xcalloc(1, pair->spec.driver->state_size);
	device_init(&pair->device,
		    device_kind_find(device ? device : pair->spec.driver->name, &err), firmware, 0);
	return pair;
}

static void pair_free(struct pair *pair)
{
	free(pair->state);
	free(pair->out.frames.items);
	free(pair->device.output.items);
	free(pair);
}

static void exchange(struct pair *pair)
{
	pair->out.command_size = 0;
	pair->spec.driver->advance(pair->state, &pair->spec, pair->now_ns += STEP_NS, &pair->out);
	append_hex(pair->sent, sizeof pair->sent, pair->out.command, pair->out.command_size);
	for (size_t i = 0; i < pair->out.command_size; i++)
		pair->device.kind->receive(&pair->device, pair->out.command[i]);
}

/* Replies come a byte at a time, with a pause after each. */
static struct pair *shake_hands(struct pair *pair)
{
	if (!pair->spec.driver->has_handshake) {
		feed(pair, "\n", 1);
		return pair;
	}
	do {
		if (pair->device.output.count) {
			feed(pair, pair->device.output.items, 1);
			memmove(pair->device.output.items, pair->device.output.items + 1,
				--pair->device.output.count);
			exchange(pair);
		}
		exchange(pair);
	} while (!pair->device.streaming && pair->now_ns < 10 * SECOND_NS);
	flush(pair);
	return pair;
}

static void stream(struct pair *pair, int count, double eda_us)
{
	for (int i = 0; i < count; i++)
		device_sample(&pair->device, eda_us);
}

static const struct frame *last_frame(const struct pair *pair)
{
	ck_assert(pair->out.frames.count > 0);
	return &pair->out.frames.items[pair->out.frames.count - 1];
}

/* Past any start-up and range switch, with nothing decoded yet. */
static struct pair *steady_pair(const struct driver *driver)
{
	struct pair *pair = shake_hands(pair_new(format("%s:host:1", driver->name), NULL, 0));

	stream(pair, 50, 5);
	flush(pair);
	pair->out.frames.count = 0;
	return pair;
}

static double ramp_us(int i)
{
	return 5 + i * 0.1;
}

static struct bytes ramp(struct pair *pair)
{
	struct bytes bytes;

	for (int i = 0; i < STREAM_SAMPLES; i++)
		device_sample(&pair->device, ramp_us(i));
	bytes.size = pair->device.output.count;
	memcpy(bytes.at, pair->device.output.items, bytes.size);
	return bytes;
}

static void assert_ends_with_ramp(const struct pair *pair, int count)
{
	bool same = pair->out.frames.count >= (size_t)count;

	for (int i = 0; same && i < count; i++)
		same = fabs(last_frame(pair)[-i].eda_us - ramp_us(STREAM_SAMPLES - 1 - i)) <
			       0.045 &&
		       !last_frame(pair)[-i].flags;
	ck_assert_msg(same, "%s does not end with the ramp", pair->spec.driver->name);
}

static int total_lost(const struct pair *pair)
{
	int lost = 0;

	for (size_t i = 0; i < pair->out.frames.count; i++)
		lost += pair->out.frames.items[i].lost;
	return lost;
}

#define FOR_EACH_DRIVER(driver) \
	for (const struct driver *const *(driver) = drivers; *(driver); (driver)++)

START_TEST(every_stream_decodes_alike_when_split_at_every_byte)
{
	FOR_EACH_DRIVER(driver)
	{
		for (size_t cut = 0, size = 0; cut <= size; cut++) {
			struct pair *pair = steady_pair(*driver);
			struct bytes bytes = ramp(pair);

			size = bytes.size;
			feed(pair, bytes.at, cut);
			feed(pair, bytes.at + cut, size - cut);
			assert_ends_with_ramp(pair, STREAM_SAMPLES);
			ck_assert(pair->out.frames.count == STREAM_SAMPLES && !total_lost(pair) &&
				  !pair->out.garbage);
			pair_free(pair);
		}
	}
}

START_TEST(a_start_in_mid_frame_gives_no_wrong_sample)
{
	FOR_EACH_DRIVER(driver)
	{
		for (size_t skipped = 0; skipped < 30; skipped++) {
			struct pair *pair = pair_new(format("%s:host:1", (*driver)->name), NULL, 0);

			if ((*driver)->has_handshake)
				shake_hands(pair);
			stream(pair, 50, 5);
			pair->device.output.count = 0;
			struct bytes bytes = ramp(pair);

			feed(pair, bytes.at + skipped, bytes.size - skipped);
			ck_assert_int_ge(pair->out.frames.count, STREAM_SAMPLES - 11);
			assert_ends_with_ramp(pair, (int)pair->out.frames.count);
			ck_assert_int_eq(total_lost(pair), 0);
			pair_free(pair);
		}
	}
}

START_TEST(alignment_returns_after_noise_at_every_byte)
{
	struct rng rng = rng_new(1, 0);

	FOR_EACH_DRIVER(driver)
	{
		for (size_t cut = 0; cut < 100; cut++) {
			struct pair *pair = steady_pair(*driver);
			struct bytes bytes = ramp(pair);

			feed(pair, bytes.at, cut);
			for (int left = 20 + rng_below(&rng, 100); left; left--)
				feed(pair, &(uint8_t){ rng_next(&rng) }, 1);
			feed(pair, bytes.at + cut, bytes.size - cut);
			assert_ends_with_ramp(pair, STREAM_SAMPLES / 3);
			ck_assert(pair->out.garbage > 0);
			pair_free(pair);
		}
	}
}

START_TEST(devices_that_count_report_exactly_what_was_lost)
{
	FOR_EACH_DRIVER(driver)
	{
		for (int lost = 1; (*driver)->has_handshake && lost < 16; lost++) {
			struct pair *pair = steady_pair(*driver);

			stream(pair, lost, 5);
			pair->device.output.count = 0;
			stream(pair, 10, 5);
			flush(pair);
			ck_assert_int_eq(pair->out.frames.count, 10);
			ck_assert_int_eq(pair->out.frames.items[0].lost, lost);
			ck_assert_int_eq(total_lost(pair), lost);
			pair_free(pair);
		}
	}
}

START_TEST(converters_flag_open_electrodes_and_saturation)
{
	FOR_EACH_DRIVER(driver)
	{
		if (*driver == &lines_driver || *driver == &tcp_driver)
			continue;
		struct pair *pair = steady_pair(*driver);

		stream(pair, 100, 0);
		flush(pair);
		ck_assert_uint_eq(last_frame(pair)->flags, SAMPLE_OPEN);
		stream(pair, 100, 1000);
		flush(pair);
		ck_assert_uint_eq(last_frame(pair)->flags, SAMPLE_SATURATED);
		pair_free(pair);
	}
}

START_TEST(a_run_of_zeros_is_no_signal)
{
	static const uint8_t zeros[600];

	FOR_EACH_DRIVER(driver)
	{
		struct pair *pair = steady_pair(*driver);

		feed(pair, zeros, sizeof zeros);
		ck_assert(pair->out.frames.count == 0 && pair->out.garbage > 500);
		pair_free(pair);
	}
}

START_TEST(lines_takes_numbers_only)
{
	const char text[] = "00\n5.25\r\n\n  6e0 \r-0.5\n5,25\nnan\n1 2\n0x10\n7\0008\n\033[2J\n";
	struct pair *pair = pair_new("lines:port", NULL, 0);

	feed(pair, text, sizeof text - 1);
	ck_assert_int_eq(pair->out.frames.count, 3);
	ck_assert(last_frame(pair)[-2].eda_us == 5.25 && last_frame(pair)[-1].raw == 6 &&
		  last_frame(pair)->eda_us == -0.5);
	ck_assert_str_eq(pair->out.excerpt, "?[2J");
	for (int i = 0; i < 1000; i++)
		feed(pair, "1", 1);
	feed(pair, "\n8\n", 3);
	ck_assert(pair->out.frames.count == 4 && last_frame(pair)->raw == 8);
	pair_free(pair);
}

START_TEST(grove_vectors)
{
	static const struct {
		const char *settings, *hex;
		double raw, eda_us;
	} vectors[] = {
		{ "", "30 0D 0A", 0, 50 },
		{ "", "33 30 30 0D 0A", 300, 13.0542 },
		{ "", "34 30 30 0D 0A", 400, 6.1404 },
		{ ",cal=350", "33 30 30 0D 0A", 300, 3.0788 },
		{ "", "35 31 32 0D 0A", 512, NAN },
		{ ",bits=12", "31 32 30 30 0D 0A", 1200, 13.0542 },
	};

	for (size_t i = 0; i < COUNT_OF(vectors); i++) {
		struct pair *pair = pair_new(format("grove:port%s", vectors[i].settings), NULL, 0);

		feed_hex(shake_hands(pair), vectors[i].hex);
		feed(pair, "4.5\r\n-3\r\n70000\r\n", 16);
		ck_assert(pair->out.frames.count == 1 && last_frame(pair)->raw == vectors[i].raw);
		if (isnan(vectors[i].eda_us))
			ck_assert(last_frame(pair)->flags == SAMPLE_OPEN &&
				  isnan(last_frame(pair)->eda_us));
		else
			ck_assert_double_eq_tol(last_frame(pair)->eda_us, vectors[i].eda_us, 1e-4);
		pair_free(pair);
	}
}

START_TEST(bitalino_frame_vectors)
{
	static const char *const frames[] = {
		"94 AA 10",
		"5A 95 AA 23",
		"C0 FF 5A 95 AA 37",
		"10 C0 FF 5A 95 AA 45",
		"80 1A C0 FF 5A 95 AA 51",
		"95 1A C0 FF 5A 95 AA 66",
	};
	static const unsigned codes[] = { 677, 346, 1023, 1, 42, 21 };
	struct bitalino_frame frame;
	uint8_t packed[8];

	for (int inputs = 1; inputs <= BITALINO_INPUTS; inputs++) {
		struct bytes bytes = from_hex(frames[inputs - 1]);

		ck_assert_int_eq(bitalino_frame_size(inputs), bytes.size);
		ck_assert(bitalino_unpack(bytes.at, inputs, &frame));
		ck_assert(frame.sequence == (unsigned)inputs && frame.digital == 0xa);
		ck_assert_mem_eq(frame.codes, codes, inputs * sizeof *codes);
		bitalino_pack(&frame, inputs, packed);
		ck_assert_mem_eq(packed, bytes.at, bytes.size);
	}
	ck_assert(!bitalino_unpack(from_hex("30 C3 05").at, 1, &frame));
	ck_assert(bitalino_unpack(from_hex("00 00 00").at, 1, &frame));
}

START_TEST(bitalino_conversion_vectors)
{
	static const struct {
		const char *hex;
		unsigned sequence, code;
		double eda_us[4];
	} vectors[] = {
		{ "00 C0 08", 0, 0, { 0, 1, -4.3485, -1.2969 } },
		{ "34 C3 05", 0, 205, { 5.0049, 1.2503, 0.6564, 2.0063 } },
		{ "34 C3 16", 1, 205, { 5.0049, 1.2503, 0.6564, 2.0063 } },
		{ "00 C8 F4", 15, 512, { 12.5, 2, 8.1515, 6.9531 } },
		{ "FC CF 01", 0, 1023, { 24.9756, 1024, 20.6271, 15.1869 } },
	};

	for (size_t i = 0; i < COUNT_OF(vectors) * 4; i++) {
		size_t row = i / 4;
		struct pair *pair =
			pair_new(format("bitalino:port,formula=%c", "ABCD"[i % 4]), NULL, 0);

		stream(shake_hands(pair), 16 + (int)vectors[row].sequence, 5);
		flush(pair);
		feed_hex(pair, vectors[row].hex);
		ck_assert(last_frame(pair)->raw == vectors[row].code && !total_lost(pair));
		ck_assert_double_eq_tol(last_frame(pair)->eda_us, vectors[row].eda_us[i % 4], 1e-4);
		ck_assert_int_eq(*pair->spec.formula_text, "ABCD"[i % 4]);
		pair_free(pair);
	}
}

START_TEST(bitalino_handshake)
{
	struct pair *usual = shake_hands(pair_new("bitalino:port", NULL, 0));
	struct pair *fast = pair_new("bitalino:port,rate=1000,channel=A1", NULL, 0);
	struct pair *original = shake_hands(pair_new("bitalino:port", NULL, 4 << 16));
	struct pair *told = shake_hands(pair_new("bitalino:port,formula=B", NULL, 4 << 16));

	ck_assert_str_eq(usual->sent, "00 00 07 83 11");
	ask(&fast->device, "A3");
	ck_assert_str_eq(shake_hands(fast)->sent, "00 00 07 C3 05");
	ck_assert(!original->device.streaming);
	assert_contains(original->out.refusal, "formula=B");
	stream(told, 5, 4);
	flush(told);
	ck_assert_double_eq(last_frame(told)->eda_us, 4);
	pair_free(usual);
	pair_free(fast);
	pair_free(original);
	pair_free(told);
}

START_TEST(bitalino_emulator_quirks)
{
	static const unsigned codes[] = { 1, 2, 205, 512, 1000, 1023 };
	struct device device;

	device_init(&device, &bitalino_device, 0, 0);
	memcpy(device.bitalino.codes, codes, sizeof codes);
	ck_assert_str_eq(ask(&device, "78 A3 64 0B"),
			 "01 00 02 00 CD 00 00 02 E8 03 FF 03 58 02 1E 64 CB");
	device.firmware = 5 << 16 | 1 << 8;
	ck_assert_str_eq(ask(&device, "0B"), "01 00 02 00 CD 00 00 02 E8 03 FF 03 58 02 1E C4");

	ask(&device, "83 11 A3 00");
	ck_assert(device.streaming && device.rate_hz == 100);
	device_sample(&device, 5.0049);
	ck_assert_str_eq(ask(&device, "07 FF"), "34 C3 05");
	ck_assert(!device.streaming);

	device.firmware = 4 << 16;
	ck_assert_str_eq(ask(&device, "0B 11 FF"), "");
	ck_assert(device.streaming && device.rate_hz == 1);
	free(device.output.items);
}

START_TEST(shimmer_exchange_vector)
{
	struct pair *pair = shake_hands(pair_new("shimmer:port", NULL, 0));
	struct device *device = &pair->device;

	ck_assert_str_eq(pair->sent, "20 3F 2E 05 00 01 21 04 08 04 00 00 01 07");
	ck_assert_str_eq(ask(device, "20"), "FF");
	ck_assert_str_eq(ask(device, "3F"), "FF 25 03");
	ck_assert_str_eq(ask(device, "2E"), "FF 2F 03 00 00 00 0B 00");
	ck_assert_str_eq(ask(device, "05 00 01 21 04 08 04 00 00"), "FF FF FF");
	ck_assert_str_eq(ask(device, "01"), "FF 02 00 01 00 00 00 08 01 01 1C");
	ck_assert_str_eq(ask(device, "03 23 EE"), "FF 04 00 01 FF 22 04");

	ck_assert_str_eq(ask(device, "21 01 07 8B 02"), "FF FF FF F4 65");
	device->shimmer.stamp = 0xfffd80;
	device_sample(device, 6.972);
	ck_assert_str_eq(take_hex(device), "00 80 FE FF 00 48 D2 97");
	device->kind->hang_up(device);
	ck_assert(!device->streaming);
	ck_assert_str_eq(ask(device, "72"), "FF 8A 71 00");
	device->firmware = SHIMMER_VERSION(0, 16, 0);
	ck_assert_str_eq(ask(device, "07 21 00"), "FF FE");
	pair_free(pair);
}

struct packet_vector {
	const char *hex;
	double eda_us;
	unsigned flags;
};

static void check_packets(struct pair *pair, const struct packet_vector *vectors, size_t count)
{
	for (size_t i = 0; i < count; i++)
		feed_hex(pair, vectors[i].hex);
	ck_assert(pair->out.frames.count == count && !total_lost(pair) && !pair->out.garbage);
	for (size_t i = 0; i < count; i++) {
		const struct frame *frame = &pair->out.frames.items[i];

		ck_assert_uint_eq(frame->flags, vectors[i].flags);
		if (isnan(vectors[i].eda_us))
			ck_assert_double_nan(frame->eda_us);
		else
			ck_assert_double_eq_tol(frame->eda_us, vectors[i].eda_us, 1e-5);
	}
	pair_free(pair);
}

START_TEST(shimmer_packet_vectors)
{
	static const struct packet_vector automatic[] = {
		{ "00 80 FD FF 00 08", 49.76947, 0 },
		{ "00 80 FE FF 00 48", 6.97119, 0 },
		{ "00 80 FF FF 00 88", 2.00073, 0 },
		{ "00 80 00 00 00 C8", 0.60628, 0 },
		{ "FF 8A 71 00 00 80 01 00 FF 0F", 124.37811, SAMPLE_SATURATED },
		{ "00 80 02 00 AB C2", 0.00022, 0 },
		{ "00 80 03 00 58 C2", NAN, SAMPLE_OPEN },
		{ "00 80 04 00 58 02", NAN, SAMPLE_OPEN },
	}, fixed[] = {
		{ "00 00 01 00 FF 4F", 15.87302, SAMPLE_SATURATED },
		{ "00 00 02 00 E8 43", 4.54545, SAMPLE_SATURATED },
		{ "00 00 03 00 58 42", NAN, SAMPLE_OPEN },
	}, old[] = {
		{ "00 00 FF 00 48", 6.97119, 0 },
		{ "00 00 00 00 48", 6.97119, 0 },
		{ "00 00 01 00 48", 6.97119, 0 },
	};

	check_packets(shake_hands(pair_new("shimmer:port", NULL, 0)), automatic,
		      COUNT_OF(automatic));
	check_packets(shake_hands(pair_new("shimmer:port,range=1", NULL, 0)), fixed,
		      COUNT_OF(fixed));
	check_packets(shake_hands(pair_new("shimmer:port", NULL, SHIMMER_VERSION(0, 5, 3))), old,
		      COUNT_OF(old));
}

START_TEST(shimmer_outlasts_one_bad_stamp)
{
	struct pair *pair = steady_pair(&shimmer_driver);
	struct bytes bytes = ramp(pair);

	bytes.at[10 * 6 + 3] ^= 0x40;
	feed(pair, bytes.at, bytes.size);
	ck_assert_int_eq(pair->out.frames.count, STREAM_SAMPLES - 1);
	ck_assert_int_eq(total_lost(pair), 1);
	pair_free(pair);
}

START_TEST(shimmer_takes_no_status_for_an_acknowledgement)
{
	struct pair *pair = pair_new("shimmer:port,rate=100", "shimmer3r", 0);

	while (!strstr(pair->sent, "05 48 01")) {
		flush(pair);
		exchange(pair);
	}
	feed_hex(pair, "FF 8A 71 01 00");
	for (int i = 0; i < 10; i++)
		exchange(pair);
	ck_assert_str_eq(pair->sent, "20 3F 2E 05 48 01");
	stream(shake_hands(pair), 50, 5);
	pair->device.kind->dock(&pair->device);
	stream(pair, 1, 5);
	flush(pair);
	ck_assert(pair->out.frames.count == 51 - SHIMMER_WARM_UP && !pair->out.garbage);
	ck_assert_double_eq_tol(pair->spec.rate_hz, 99.902, 1e-3);
	pair_free(pair);
}

START_TEST(shimmer_says_why_it_will_not_stream)
{
	struct pair *logging = pair_new("shimmer:port", NULL, 0);
	struct pair *other = pair_new("shimmer:port", NULL, 0);

	while (!strstr(logging->sent, "05")) {
		flush(logging);
		exchange(logging);
	}
	feed_hex(logging, "FE");
	exchange(logging);
	exchange(logging);
	assert_contains(logging->out.refusal, "logs to its card");
	other->device.shimmer.model.hardware = 2;
	assert_contains(shake_hands(other)->out.refusal, "neither a Shimmer3");
	pair_free(logging);
	pair_free(other);
}

START_TEST(shimmer_emulator_holds_its_word_over_a_range_switch)
{
	struct pair *pair = steady_pair(&shimmer_driver);

	stream(pair, 12, 25);
	flush(pair);
	for (int i = 0; i < 11; i++)
		ck_assert_double_eq_tol(pair->out.frames.items[i].eda_us, 17.42, 0.005);
	ck_assert_double_eq_tol(last_frame(pair)->eda_us, 24.99, 0.01);
	pair_free(pair);
}

TEST_SUITE("drivers", every_stream_decodes_alike_when_split_at_every_byte,
	   a_start_in_mid_frame_gives_no_wrong_sample, alignment_returns_after_noise_at_every_byte,
	   devices_that_count_report_exactly_what_was_lost,
	   converters_flag_open_electrodes_and_saturation, a_run_of_zeros_is_no_signal,
	   lines_takes_numbers_only, grove_vectors, bitalino_frame_vectors,
	   bitalino_conversion_vectors, bitalino_handshake, bitalino_emulator_quirks,
	   shimmer_exchange_vector, shimmer_packet_vectors, shimmer_outlasts_one_bad_stamp,
	   shimmer_takes_no_status_for_an_acknowledgement, shimmer_says_why_it_will_not_stream,
	   shimmer_emulator_holds_its_word_over_a_range_switch)
