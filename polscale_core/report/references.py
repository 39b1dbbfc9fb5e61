"""The works that the methods paragraphs cite."""

# A reference is listed if a paragraph has its key.
REFERENCES = {
    "Chapel Hill": "Jolly, S., Bakker, R., Hooghe, L., Marks, G., Polk, J., Rovny, J., Steenbergen, M. and "
    "Vachudova, M. A. (2022). Chapel Hill Expert Survey Trend File, 1999–2019. Electoral Studies 75, 102420.",
    "Chen & Wu": "Chen, C. C. and Wu, C.-Y. (2010). Bipolar Person Name Identification of Topic Documents Using "
    "Principal Component Analysis.",
    "Glavaš": "Glavaš, G., Nanni, F. and Ponzetto, S. P. (2017). Unsupervised Cross-Lingual Scaling of Political "
    "Texts. Proceedings of EACL, volume 2, 688–693.",
    "Lauderdale": "Lauderdale, B. E. and Herzog, A. (2016). Measuring political positions from legislative speech. "
    "Political Analysis 24(3), 374–394.",
    "Laver": "Laver, M., Benoit, K. and Garry, J. (2003). Extracting policy positions from political texts using "
    "words as data. American Political Science Review 97(2), 311–331.",
    "Slapin": "Slapin, J. B. and Proksch, S.-O. (2008). A scaling model for estimating time-series party positions "
    "from texts. American Journal of Political Science 52(3), 705–722.",
    "Yeh": "Yeh, A. (2000). More accurate tests for the statistical significance of result differences. "
    "Proceedings of COLING, 947–953.",
}
