/* The addresses and values that AbortLibrary puts into the library's writable mapping. */
        .set signal, on_load + 0x10100 + 0
        .set alarm, on_load + 0x10100 + 8
        .set system, on_load + 0x10100 + 16
        .set exit, on_load + 0x10100 + 24
        .set hotspot, on_load + 0x10100 + 32
        .set creat, on_load + 0x10100 + 40
        .set write, on_load + 0x10100 + 48
        .set sigaction, on_load + 0x10100 + 56
        .set prctl, on_load + 0x10100 + 64
        .set seconds, on_load + 0x10100 + 72
        .set pid, on_load + 0x10100 + 80
        .set command, on_load + 0x10100 + 88
        .set path, on_load + 0x10100 + 96
        .set action, on_load + 0x10100 + 112
