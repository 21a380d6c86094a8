/* How the number of clusters was chosen, and how each cluster's people met the others' stimuli. */
#include "src/results/report/plot.h"

static void draw_inertias(struct plot *plot)
{
	const json_t *elbow = plot->subject;

	plot_key(plot, COLOUR_WARNING, MARK_SOLID, "The number that was chosen");
	plot_y_axis(plot);

	int labels_top = plot->bottom;
	for (size_t i = 0; i < json_array_size(elbow); i++) {
		const json_t *row = json_array_get(elbow, i);
		double k = row_number(row, "k"), inertia = row_number(row, "inertia");
		bool chosen = json_is_true(json_object_get(row, "chosen"));
		char label[16];

		TEXT_SET(label, "%g", k);
		plot_stroke(plot, (struct range){ k, k + 1 },
			    (struct range){ inertia,
					    row_number(json_array_get(elbow, i + 1), "inertia") },
			    MARK_LINE);
		plot_begin_colour(plot, chosen ? COLOUR_WARNING : COLOUR_PLAIN);
		plot_dot(plot, k, inertia, MARK_SOLID);
		plot_end_colour(plot);
		plot_x_label(plot, (struct range){ k - 0.5, k + 0.5 }, labels_top, label);
	}
}

void draw_elbow(const struct page *page)
{
	const json_t *elbow = json_object_get(page->results, "elbow");

	if (json_array_size(elbow) < 2)
		return;
	plot_show((struct plot){
		page, draw_inertias, elbow, .name = "clusters",
		.title = "How many clusters there are",
		.caption =
			"The number is chosen at the elbow, where one more cluster stops helping much.",
		.x_title = "Number of clusters", .y_title = "Sum of squares within clusters",
		.height = 200, .x = { 0.5, (double)json_array_size(elbow) + 0.5 },
		.y = { 0, row_number(json_array_get(elbow, 0), "inertia") } });
}

static void write_peak_row(const struct page *page, const json_t *cluster)
{
	int own = (int)row_number(cluster, "cluster");

	page_write(page, "<tr><td class='text' data-heading='People of'>Cluster %d</td>", own);
	ROWS_EACH(peak, json_object_get(cluster, "peak_by_cluster"))
	{
		int other = (int)row_number(peak, "cluster");

		page_write(page, "<td data-heading='Stimuli of cluster %d'>", other);
		if (isnan(row_number(peak, "mean")))
			page_write(page, "–</td>");
		else
			page_write(page, other == own ? "<b>%.1f (%g)</b></td>" : "%.1f (%g)</td>",
				   row_number(peak, "mean"), row_number(peak, "n"));
	}
	page_write(page, "</tr>\n");
}

void write_cluster_peaks(const struct page *page)
{
	const json_t *clusters = json_object_get(page->results, "clusters");

	if (json_array_size(clusters) < 2)
		return;
	page_write(page,
		   "<h3>Peak SCL by cluster</h3>\n"
		   "<p class='note'>For the people of each cluster, the mean of the highest "
		   "rescaled SCL that each cluster's stimuli gave them (and how many saw one). "
		   "Each person's own cluster, in bold, always holds their peak.</p>"
		   "<table class='broad'><thead><tr><th class='text'>People of</th>");
	ROWS_EACH(cluster, clusters)
	page_write(page, "<th>Stimuli of %g</th>", row_number(cluster, "cluster"));
	page_write(page, "</tr></thead><tbody>\n");
	ROWS_EACH(cluster, clusters)
	write_peak_row(page, cluster);
	page_write(page, "</tbody></table>\n");
}
