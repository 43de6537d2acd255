"""Whether each piece of kit is worth its price, against a foe who also shops well."""
