"""Words that say nothing about a book's subject, by two-letter language code."""

_FUNCTION_WORDS = {
    "en": """a about above across after again against all almost along already also although always am among an and
        another any are aren around as at be because been before being below between both but by can cannot could
        couldn d did didn do does doesn doing don down during each either else enough even ever every few for from
        further had has hasn have having he her here hers herself him himself his how however i if in into is isn it
        its itself just least less ll many may me might more most much must my myself neither never no nor not now of
        off often on once one only onto or other others our ours out over own per perhaps rather re s same several
        shall she should since so some still such t than that the their theirs them themselves then there therefore
        these they this those though through throughout thus to too toward towards under until up upon us ve very via
        was wasn we well were what when where whether which while who whom whose why will with within without would
        yet you your yours yourself""",
    "de": """ab aber alle allem allen aller alles als also am an andere anderem anderen anderer anderes auch auf aus
        außer bei beide beiden beim bereits bin bis bist bzw da dabei dadurch dafür daher damit dann daran darauf
        daraus darin darüber das dass davon dazu dein deine dem den denen denn der deren des deshalb dessen dich die
        dies diese diesem diesen dieser dieses dir doch dort du durch ein eine einem einen einer eines einige einigen
        er erst es etwa etwas euch für ganz gegen gibt habe haben hat hatte hatten hier hin hinaus ich ihm ihn ihnen
        ihr ihre ihrem ihren ihrer ihres im immer in indem ins ist ja je jede jedem jeden jeder jedes jedoch jene
        jetzt kann kein keine keinen können könnte lassen lässt man mehr mein meine mich mir mit muss müssen nach
        neben nicht nichts nie noch nun nur ob oder oft ohne s schon sehr sein seine seinem seinen seiner seines seit
        selbst sich sie sind so solche soll sollen sollte sondern sowie sowohl über um und uns unser unsere unter viel
        viele vielen vom von vor während war waren warum was wegen weil welche welchem welchen welcher welches wenn
        wer werden wie wieder will wir wird wo wurde wurden zu zudem zum zur zwar zwischen""",
    "fr": """à après au aussi aux avait avant avec c ce ces cet cette chez comme d dans de depuis des dont du elle elles
        en entre est et était été être eux il ils j je l la le les leur leurs lui ma mais me même mes mon n ne ni nos
        notre nous on ont ou où par pas peut plus pour qu quand que qui s sa sans se ses si son sont sous sur tous
        tout toute toutes très tu un une vers vos votre vous y""",
    "es": """a al algo antes aunque cada como con contra cuando de del desde donde durante e el él ella ellos en entre
        era es esa ese esta está estas este esto estos fue ha han hasta hay la las le les lo los más me mi muy ni no
        nos o otra otro para pero por porque que qué quien se ser si sin sobre son su sus también todo todos tras un
        una uno y ya""",
    "it": """a ad agli ai al alla alle anche che chi ci come con cui d da dal dalla degli dei del dell della delle di
        dopo dove e è ed era essere fra gli ha hanno i il in l la le lei lo loro lui ma mi ne nei nel nell nella non o
        ogni per perché più quando quella quello questa questo se senza si sono su sua sue sui sul sulla suo suoi tra
        tutti tutto un una uno""",
    "nl": """aan al alle als bij dan dat de deze die dit door dus een en er geen haar had hebben heeft hem het hij hoe
        hun ik in is je kan maar me meer met mijn na naar niet nog nu of om onder ons ook op over te tegen toen tot
        tussen uit van veel voor waar was wat we wel werd wie wij worden wordt zal ze zich zij zijn zo zonder""",
    "pt": """a à ao aos as até com como da das de depois do dos e é ela ele eles em entre era essa esse esta está este
        eu foi há isso já mais mas mesmo muito na não nas no nos o onde os ou para pela pelo por quando que quem são
        se sem ser seu seus só sobre sua suas também tem um uma""",
    "sv": """alla att av blev bli de dem den denna det detta du där efter eller en ett från för ha hade han hans har
        henne hennes hon honom hur i inte jag kan man med mellan men mot mycket när och om på sig sin sina ska som så
        till under upp ut utan vad var vi vid är över""",
}

#: Words that blurbs and reviews use about any book. They count as text, but make no key phrase.
_FILLER = {
    "en": """author authors become becomes best better book books bought chapter chapters come comes cover covers
        describes edition enjoy enjoyed find finds first get gets give gives go goes good got great highly include
        includes including just know like liked loved made make makes must novel offers page pages part presents
        provides read reader readers reading really recommend recommended second see series set shows soon stars
        story take takes tell tells text thing things think three two use used using volume want wants
        written wrote""",
    "de": """auflage ausgabe autor autoren autorin autorinnen band beiträge bietet buch buches bücher drei einfach
        empfehlen erste ersten erzählt finde findet gefallen geht gelesen geschrieben gut gute guten gutes herausgeber
        inhalt jahr jahre jahren kapitel kommt lesen leser leserinnen machen macht mal neue neuen neuer neues roman
        seite seiten steht stellt sterne teil toll verlag vorliegende werk wirklich zeigt zwei""",
}

#: Words that make a key phrase with others (time travel, New York), but not alone.
_VAGUE = "day life man new people time times way ways work world year years zeit"

VAGUE_WORDS = frozenset(_VAGUE.split())
STOP_WORDS = {language: frozenset(words.casefold().split()) for language, words in _FUNCTION_WORDS.items()}
FILLER_WORDS = {language: frozenset(words.casefold().split()) for language, words in _FILLER.items()}
