return CommandLine.Run(args);
