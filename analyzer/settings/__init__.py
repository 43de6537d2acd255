"""The typed model of a question: paths, configs, and the text that names a fighter."""
