libspiderlab_a_SOURCES += hw/vr/wire.h
