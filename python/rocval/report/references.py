"""The works that a methods paragraph can cite, by how it cites them."""

from rocval.report.document import Block, Bullets, Heading

WORKS = {
    "Agresti and Coull 1998": (
        'Agresti A, Coull BA (1998). Approximate is better than "exact" for interval estimation '
        "of binomial proportions. The American Statistician 52, 119-126."
    ),
    "Blanche et al. 2013": (
        "Blanche P, Dartigues JF, Jacqmin-Gadda H (2013). Estimating and comparing time-dependent "
        "areas under receiver operating characteristic curves for censored event times with "
        "competing risks. Statistics in Medicine 32, 5381-5397."
    ),
    "Cox 1958": (
        "Cox DR (1958). Two further applications of a model for binary regression. Biometrika 45, "
        "562-565."
    ),
    "DeLong et al. 1988": (
        "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more "
        "correlated receiver operating characteristic curves: a nonparametric approach. "
        "Biometrics 44, 837-845."
    ),
    "Dimitriadis et al. 2021": (
        "Dimitriadis T, Gneiting T, Jordan AI (2021). Stable reliability diagrams for "
        "probabilistic classifiers. Proceedings of the National Academy of Sciences 118, "
        "e2016191118."
    ),
    "Dorfman and Alf 1969": (
        "Dorfman DD, Alf E (1969). Maximum-likelihood estimation of parameters of signal-detection "
        "theory and determination of confidence intervals: rating-method data. Journal of "
        "Mathematical Psychology 6, 487-496."
    ),
    "Dorfman and Berbaum 2000": (
        "Dorfman DD, Berbaum KS (2000). A contaminated binormal model for ROC data: Part II. A "
        "formal model. Academic Radiology 7, 427-437."
    ),
    "Dorfman et al. 1997": (
        "Dorfman DD, Berbaum KS, Metz CE, Lenth RV, Hanley JA, Abu Dagga H (1997). Proper receiver "
        "operating characteristic analysis: the bigamma model. Academic Radiology 4, 138-149."
    ),
    "Dorfman et al. 1992": (
        "Dorfman DD, Berbaum KS, Metz CE (1992). Receiver operating characteristic rating "
        "analysis: generalization to the population of readers and patients with the jackknife "
        "method. Investigative Radiology 27, 723-731."
    ),
    "Gallas 2006": (
        "Gallas BD (2006). One-shot estimate of MRMC variance: AUC. Academic Radiology 13, 353-362."
    ),
    "Harrell et al. 1982": (
        "Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA (1982). Evaluating the yield of "
        "medical tests. JAMA 247, 2543-2546."
    ),
    "Hillis 2007": (
        "Hillis SL (2007). A comparison of denominator degrees of freedom methods for multiple "
        "observer ROC analysis. Statistics in Medicine 26, 596-619."
    ),
    "Holm 1979": (
        "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6, 65-70."
    ),
    "Metz and Pan 1999": (
        'Metz CE, Pan X (1999). "Proper" binormal ROC curves: theory and maximum-likelihood '
        "estimation. Journal of Mathematical Psychology 43, 1-33."
    ),
    "Newcombe 2006": (
        "Newcombe RG (2006). Confidence intervals for an effect size measure based on the "
        "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Statistics in "
        "Medicine 25, 559-573."
    ),
    "Obuchowski 1997": (
        "Obuchowski NA (1997). Nonparametric analysis of clustered ROC curve data. Biometrics 53, "
        "567-578."
    ),
    "Obuchowski and Rockette 1995": (
        "Obuchowski NA, Rockette HE (1995). Hypothesis testing of diagnostic accuracy for multiple "
        "readers and multiple tests: an ANOVA approach with dependent observations. "
        "Communications in Statistics: Simulation and Computation 24, 285-308."
    ),
    "Pencina et al. 2008": (
        "Pencina MJ, D'Agostino RB, D'Agostino RB, Vasan RS (2008). Evaluating the added "
        "predictive ability of a new marker: from area under the ROC curve to reclassification "
        "and beyond. Statistics in Medicine 27, 157-172."
    ),
    "Pencina et al. 2011": (
        "Pencina MJ, D'Agostino RB, Steyerberg EW (2011). Extensions of net reclassification "
        "improvement calculations to measure usefulness of new biomarkers. Statistics in Medicine "
        "30, 11-21."
    ),
    "Singh 2013": (
        "Singh JP (2013). Predictive validity performance indicators in violence risk assessment: "
        "a methodological primer. Behavioral Sciences and the Law 31, 8-22."
    ),
    "Tango 1998": (
        "Tango T (1998). Equivalence test and confidence interval for the difference in "
        "proportions for the paired-sample design. Statistics in Medicine 17, 891-908."
    ),
    "Uno et al. 2007": (
        "Uno H, Cai T, Tian L, Wei LJ (2007). Evaluating prediction rules for t-year survivors "
        "with censored regression models. Journal of the American Statistical Association 102, "
        "527-537."
    ),
    "Woolf 1955": (
        "Woolf B (1955). On estimating the relation between blood group and disease. Annals of "
        "Human Genetics 19, 251-253."
    ),
    "Zou and Donner 2008": (
        "Zou GY, Donner A (2008). Construction of confidence limits about effect measures: a "
        "general approach. Statistics in Medicine 27, 1693-1702."
    ),
}


def cited_in(text: str) -> list[Block]:
    works = sorted(work for citation, work in WORKS.items() if citation in text)
    return [Heading("References", 2), Bullets(works, "reference")] if works else []
