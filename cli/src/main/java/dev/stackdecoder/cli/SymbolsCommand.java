package dev.stackdecoder.cli;

import picocli.CommandLine.Command;

/** Only holds {@code symbols upload}. */
@Command(
    name = "symbols",
    description = "Send symbols to the service: symbols upload.",
    synopsisSubcommandLabel = "upload")
final class SymbolsCommand {}
