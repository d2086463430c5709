from sigmine.items.codebook import Codebook

Encoding = Codebook
