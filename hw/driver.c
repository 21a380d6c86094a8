#include "hw/driver.h"

const struct driver *const drivers[] = {
	&lines_driver, &grove_driver, &bitalino_driver, &shimmer_driver, &tcp_driver, NULL,
};
